//! A sorted set of numbers in under two bytes each: the gaps between them, seven bits to a byte.

/// A search decodes at most this many gaps.
const BLOCK: usize = 128;

#[derive(Default)]
pub struct Keys {
    gaps: Vec<u8>,
    /// For each block, the key before it, and where its gaps start.
    blocks: Vec<(u64, usize)>,
    len: usize,
}

/// The keys that follow `last`.
fn decode(mut last: u64, gaps: &[u8]) -> impl Iterator<Item = u64> {
    gaps.split_inclusive(|&byte| byte < 0x80).map(move |gap| {
        let gap = gap.iter().rev().fold(0, |gap, &byte| gap << 7 | u64::from(byte & 0x7f));
        last = last.wrapping_add(gap);
        last
    })
}

impl Keys {
    /// The keys must rise.
    pub fn new(sorted: impl IntoIterator<Item = u64>) -> Keys {
        let (mut keys, mut last) = (Keys::default(), 0);
        for key in sorted {
            if keys.len % BLOCK == 0 {
                keys.blocks.push((last, keys.gaps.len()));
            }
            let mut gap = key.wrapping_sub(last);
            while gap >= 0x80 {
                keys.gaps.push(gap as u8 | 0x80);
                gap >>= 7;
            }
            keys.gaps.push(gap as u8);
            (last, keys.len) = (key, keys.len + 1);
        }
        keys.gaps.shrink_to_fit();
        keys.blocks.shrink_to_fit();
        keys
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn from_bytes(gaps: &[u8]) -> Keys {
        Keys::new(decode(0, gaps))
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn as_bytes(&self) -> &[u8] {
        &self.gaps
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The bytes that it takes in memory.
    pub fn size(&self) -> usize {
        self.gaps.len() + size_of_val(&self.blocks[..])
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> {
        decode(0, &self.gaps)
    }

    /// How many keys are smaller, if this one is in the set.
    pub fn position(&self, key: u64) -> Option<usize> {
        let block = self.blocks.partition_point(|&(before, _)| before < key).saturating_sub(1);
        let &(before, start) = self.blocks.get(block)?;
        let within = decode(before, &self.gaps[start..]).take(BLOCK).position(|it| it == key)?;
        Some(block * BLOCK + within)
    }
}

#[cfg(test)]
mod tests {
    use super::Keys;

    #[test]
    fn every_key_is_found_at_its_place_and_no_other_is() {
        let all = Vec::from_iter((0..1000_u64).map(|n| 2 * n.pow(4)));
        let keys = Keys::from_bytes(Keys::new(all.clone()).as_bytes());
        assert!(keys.iter().eq(all.iter().copied()));
        for (place, &key) in all.iter().enumerate() {
            assert_eq!((keys.position(key), keys.position(key + 1)), (Some(place), None));
        }
        assert_eq!(Keys::default().position(0), None);
    }
}
