//! The store on PostgreSQL, for several servers at once. The database decides who may write: an
//! update names the versions that it follows, and changes nothing if they are no longer the rows'.

mod commit;
mod conditions;
mod connection;
mod error;
mod feed;
mod options;
mod presence;
mod records;
mod schema;
mod store;
mod tls;

pub use store::Postgres;
