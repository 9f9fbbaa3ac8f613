//! Handlers as one type, so that axum's routing is compiled once and not for each.

use std::sync::Arc;

use axum::{extract::Request, handler::Handler, response::Response};
use futures_util::future::BoxFuture;

use crate::app::App;

#[derive(Clone)]
pub struct Boxed(Arc<dyn Fn(Request, Arc<App>) -> BoxFuture<'static, Response> + Send + Sync>);

pub fn boxed<T>(handler: impl Handler<T, Arc<App>>) -> Boxed {
    Boxed(Arc::new(move |request, app| Box::pin(handler.clone().call(request, app))))
}

impl Handler<(), Arc<App>> for Boxed {
    type Future = BoxFuture<'static, Response>;

    fn call(self, request: Request, app: Arc<App>) -> Self::Future {
        self.0(request, app)
    }
}
