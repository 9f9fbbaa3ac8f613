//! The former names of [`tilefold_folder`] and its [`Backend`].

pub use tilefold_folder::{Backend as Library, *};
