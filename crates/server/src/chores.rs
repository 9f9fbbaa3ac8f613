//! Work of a few milliseconds that a request needs: a QR code, a long JSON answer, compression.
//!
//! On the async threads a stream of such requests would hold up every live game. So chores run on
//! blocking threads, a few at a time and in the order of their arrival. None is refused.

use std::{marker::PhantomData, sync::Arc, thread::available_parallelism};

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use serde::Serialize;
use tilefold_protocol::Code;
use tokio::sync::Semaphore;

use crate::{refused::Answer, stream::blocking};

pub struct Chores(Arc<Semaphore>);

/// A `T` that has been written as JSON. The type is for the API's description.
pub struct LongJson<T>(Response, PhantomData<T>);

impl Default for Chores {
    /// Half of the cores are left to live games.
    fn default() -> Chores {
        let cores = available_parallelism().map_or(1, usize::from);
        Chores(Arc::new(Semaphore::new(cores.div_ceil(2))))
    }
}

impl Chores {
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Answer<T> {
        let turn =
            self.0.clone().acquire_owned().await.map_err(|why| Code::Internal.because(why))?;
        // The turn goes with the work, which does not stop if the client leaves.
        blocking(move || (work(), turn).0).await
    }

    /// Use this in place of [`Json`] for an answer that may have hundreds of rows.
    pub async fn json<T: Serialize + Send + 'static>(&self, value: T) -> Answer<LongJson<T>> {
        Ok(LongJson(self.run(|| Json(value).into_response()).await?, PhantomData))
    }
}

impl<T> IntoResponse for LongJson<T> {
    fn into_response(self) -> Response {
        self.0
    }
}
