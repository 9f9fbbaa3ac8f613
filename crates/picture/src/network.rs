//! The convolutional network that reads a cell's writing as a whole. `examples/train_digits` makes its weights.

use std::sync::LazyLock;

/// The largest tile that is read is 1048576.
pub const MAX_EXPONENT: usize = 20;
/// Class 0 is a written zero, and the next are the exponents. This last one is any other writing.
pub const NO_TILE: usize = MAX_EXPONENT + 1;
pub const CLASSES: usize = NO_TILE + 1;

/// The channels are the ink, and what covers it.
pub const INPUT: Shape = Shape { width: 41, height: 17, channels: 2 };

/// Row by row, with each point's channels together.
pub type Input = Vec<f32>;

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
}

impl Shape {
    pub(crate) const fn len(self) -> usize {
        self.width * self.height * self.channels
    }
}

/// A convolution with a stride of 2. One whose kernel is as large as its input is a dense layer.
#[derive(Clone)]
pub struct Layer {
    input: Shape,
    kernel: [usize; 2],
    pub output: Shape,
    /// A row of `output.channels` for each input in the kernel, and then a row of biases.
    pub weights: Vec<f32>,
}

impl Layer {
    fn new(input: Shape, kernel: [usize; 2], channels: usize) -> Layer {
        let (width, height) =
            ((input.width - kernel[0]) / 2 + 1, (input.height - kernel[1]) / 2 + 1);
        let weights = vec![0.0; (kernel[0] * kernel[1] * input.channels + 1) * channels];
        Layer { input, kernel, output: Shape { width, height, channels }, weights }
    }

    /// Calls `visit` with each input under the kernel at one point of the output that is not zero:
    /// its index, and where its row of weights starts.
    #[inline]
    pub fn for_each_input(&self, input: &[f32], point: usize, mut visit: impl FnMut(usize, usize)) {
        let (x, y) = (point % self.output.width * 2, point / self.output.width * 2);
        let run = self.kernel[0] * self.input.channels;
        for line in 0..self.kernel[1] {
            let start = ((y + line) * self.input.width + x) * self.input.channels;
            for step in (0..run).filter(|step| input[start + step] != 0.0) {
                visit(start + step, (line * run + step) * self.output.channels);
            }
        }
    }

    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let channels = self.output.channels;
        let mut output = self.weights[self.weights.len() - channels..]
            .repeat(self.output.width * self.output.height);
        for (point, sums) in output.chunks_mut(channels).enumerate() {
            self.for_each_input(input, point, |index, row| {
                add_scaled(sums, &self.weights[row..], input[index])
            });
        }
        output
    }
}

#[inline]
pub fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * scale);
}

#[derive(Clone)]
pub struct Network {
    pub layers: Vec<Layer>,
}

pub(crate) static TRAINED: LazyLock<Network> =
    LazyLock::new(|| Network::from_bytes(include_bytes!("weights.bin")));

impl Network {
    pub fn zeroed() -> Network {
        let strokes = Layer::new(INPUT, [5, 5], 32);
        let shapes = Layer::new(strokes.output, [3, 3], 32);
        let whole = Layer::new(shapes.output, [shapes.output.width, shapes.output.height], 128);
        let classes = Layer::new(whole.output, [1, 1], CLASSES);
        Network { layers: vec![strokes, shapes, whole, classes] }
    }

    /// For each layer, a little-endian `f32` and then each weight as a signed byte to multiply it by.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for Layer { weights, .. } in &self.layers {
            let unit = weights.iter().fold(0.0, |most: f32, weight| most.max(weight.abs())) / 127.0;
            bytes.extend(unit.to_le_bytes());
            bytes.extend(weights.iter().map(|weight| (weight / unit).round() as i8 as u8));
        }
        bytes
    }

    fn from_bytes(mut bytes: &[u8]) -> Network {
        let mut network = Network::zeroed();
        for Layer { weights, .. } in &mut network.layers {
            let (unit, rest) = bytes.split_first_chunk().expect("the weights fit the network");
            let (own, rest) = rest.split_at(weights.len());
            *weights =
                own.iter().map(|&byte| f32::from(byte as i8) * f32::from_le_bytes(*unit)).collect();
            bytes = rest;
        }
        network
    }

    /// The input, and each layer's output. The last is the chance of each class.
    pub fn activations(&self, input: Input) -> Vec<Vec<f32>> {
        let mut all = vec![input];
        for (index, layer) in self.layers.iter().enumerate() {
            let mut output = layer.apply(&all[index]);
            if index + 1 < self.layers.len() {
                output.iter_mut().for_each(|value| *value = value.max(0.0));
            } else {
                softmax(&mut output);
            }
            all.push(output);
        }
        all
    }

    pub fn chances(&self, input: Input) -> Vec<f32> {
        self.activations(input).pop().unwrap_or_default()
    }
}

fn softmax(values: &mut [f32]) {
    let most = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = (*value - most).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}
