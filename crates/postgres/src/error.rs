//! PostgreSQL's errors, as a store's.

use tilefold_store::Error;

/// The SQLSTATE with which the database refuses a server that is older than its schema.
const OUTDATED: &str = "TF001";

pub fn failed(error: tokio_postgres::Error) -> Error {
    if error.code().is_some_and(|code| code.code() == OUTDATED) {
        return Error::Newer("the database".into());
    }
    let cause = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
    Error::Failed(format!("PostgreSQL: {cause}"))
}
