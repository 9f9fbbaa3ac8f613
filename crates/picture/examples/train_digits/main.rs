//! Trains the network that reads digits, on cells that it draws in the fonts of the given folders.
//!
//! `cargo run --release -p tilefold-picture --example train_digits -- WEIGHTS FONT_FOLDER…`

mod cells;
#[path = "../../tests/drawing/mod.rs"]
mod drawing;

use cells::Example;
use fastrand::Rng;
use tilefold_picture::network::{Network, add_scaled};

const EXAMPLES: usize = 300_000;
const EPOCHS: usize = 4;
const BATCH: usize = 64;
const LEARNING_RATE: f32 = 0.002;
const WEIGHT_DECAY: f32 = 0.05;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (weights, folders) =
        arguments.split_first().expect("usage: train_digits WEIGHTS FONT_FOLDER…");
    let fonts = drawing::fonts_in(folders);
    assert!(!fonts.is_empty(), "those folders hold no fonts");
    let mut rng = Rng::with_seed(2048);
    let mut examples = Vec::new();
    while examples.len() < EXAMPLES {
        examples.extend(cells::examples(&mut rng, &fonts));
    }
    println!("{} examples in {} fonts", examples.len(), fonts.len());

    let mut network = random_network(&mut rng);
    let mut optimizer = AdamW::new(EPOCHS * examples.len().div_ceil(BATCH));
    for epoch in 1..=EPOCHS {
        rng.shuffle(&mut examples);
        let mut loss = 0.0;
        for batch in examples.chunks(BATCH) {
            let mut gradient = Network::zeroed();
            loss += batch
                .iter()
                .map(|example| add_gradient(&network, example, &mut gradient))
                .sum::<f32>();
            optimizer.step(&mut network, &gradient);
        }
        println!("epoch {epoch}: loss {:.4}", loss / examples.len() as f32);
    }
    std::fs::write(weights, network.to_bytes()).expect("the weights can be written");
}

/// He's initialisation, with biases of zero.
fn random_network(rng: &mut Rng) -> Network {
    let mut network = Network::zeroed();
    for layer in &mut network.layers {
        let count = layer.weights.len() - layer.output.channels;
        let limit = (6.0 * layer.output.channels as f32 / count as f32).sqrt();
        layer.weights[..count].fill_with(|| drawing::between(rng, -limit, limit));
    }
    network
}

/// Backpropagates one example's cross-entropy, and returns it.
fn add_gradient(network: &Network, example: &Example, gradient: &mut Network) -> f32 {
    let mut activations =
        network.activations(example.input.iter().map(|&value| f32::from(value) / 255.0).collect());
    let mut errors = activations.pop().unwrap();
    let loss = -errors[example.class].max(1e-9).ln();
    errors[example.class] -= 1.0;
    // An example that is learnt would only add denormal numbers, which are slow.
    if loss < 1e-3 {
        return loss;
    }
    errors.iter_mut().filter(|error| error.abs() < 1e-7).for_each(|error| *error = 0.0);
    for (index, layer) in network.layers.iter().enumerate().rev() {
        let (input, slopes) = (&activations[index], &mut gradient.layers[index].weights);
        let mut input_errors = vec![0.0; input.len()];
        for (point, errors) in errors.chunks(layer.output.channels).enumerate() {
            layer.for_each_input(input, point, |at, row| {
                add_scaled(&mut slopes[row..], errors, input[at]);
                if index > 0 {
                    input_errors[at] += dot(errors, &layer.weights[row..][..errors.len()]);
                }
            });
            add_scaled(&mut slopes[layer.weights.len() - errors.len()..], errors, 1.0);
        }
        errors = input_errors;
    }
    loss
}

/// Eight sums side by side, which the compiler can keep in one register.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

struct AdamW {
    means: Network,
    squares: Network,
    step: usize,
    steps: usize,
}

impl AdamW {
    fn new(steps: usize) -> AdamW {
        AdamW { means: Network::zeroed(), squares: Network::zeroed(), step: 0, steps }
    }

    /// The rate warms up, in place of a correction for the moments' bias, and then falls to zero.
    fn step(&mut self, network: &mut Network, gradient: &Network) {
        self.step += 1;
        let rate = LEARNING_RATE
            * (self.step as f32 / 300.0).min(1.0 - self.step as f32 / self.steps as f32);
        for (index, layer) in network.layers.iter_mut().enumerate() {
            let moments = self.means.layers[index]
                .weights
                .iter_mut()
                .zip(&mut self.squares.layers[index].weights);
            for ((weight, slope), (mean, square)) in
                layer.weights.iter_mut().zip(&gradient.layers[index].weights).zip(moments)
            {
                // The small terms keep both from decaying into denormal numbers.
                *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
                *square = 0.995 * *square + 0.005 * slope * slope + 1e-20;
                *weight -= rate * (*mean / (square.sqrt() + 1e-6) + WEIGHT_DECAY * *weight);
            }
        }
    }
}
