//! JSON lists, read so that a file cannot make a reader allocate more than a game can hold.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{IgnoredAny, SeqAccess, Visitor},
};

/// A list that keeps at most `LIMIT` items, and only counts the rest.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Bounded<T, const LIMIT: usize> {
    items: Vec<T>,
    #[serde(skip)]
    length: usize,
}

impl<T, const LIMIT: usize> Bounded<T, LIMIT> {
    /// The items; or the list's length, if that is over the limit.
    pub fn whole(self) -> Result<Vec<T>, usize> {
        if self.length > LIMIT { Err(self.length) } else { Ok(self.items) }
    }
}

impl<T, const LIMIT: usize> From<Vec<T>> for Bounded<T, LIMIT> {
    fn from(items: Vec<T>) -> Self {
        Bounded { length: items.len(), items }
    }
}

impl<'de, T: Deserialize<'de>, const LIMIT: usize> Deserialize<'de> for Bounded<T, LIMIT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut items = Vec::new();
        let length = each(deserializer, |item| {
            items.push(item);
            items.len() < LIMIT
        })?;
        Ok(Bounded { items, length })
    }
}

/// Gives `take` a list's items one by one, until it returns false. Returns the list's length.
pub fn each<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    list: D,
    take: impl FnMut(T) -> bool,
) -> Result<usize, D::Error> {
    list.deserialize_seq(Each(take, PhantomData))
}

struct Each<F, T>(F, PhantomData<T>);

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> bool> Visitor<'de> for Each<F, T> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<usize, A::Error> {
        let mut length = 0;
        while let Some(item) = list.next_element()? {
            length += 1;
            if !self.0(item) {
                break;
            }
        }
        while list.next_element::<IgnoredAny>()?.is_some() {
            length += 1;
        }
        Ok(length)
    }
}
