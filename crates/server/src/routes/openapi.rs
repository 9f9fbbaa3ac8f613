//! Makes `openapi.json`. aide reads the arguments and results off each handler's signature, so the
//! description cannot differ from the code. Only a test does this, which spares every build the work.

use std::sync::Arc;

use aide::{
    OperationInput, OperationOutput,
    axum::ApiRouter,
    generate::{self, GenContext},
    openapi::{
        MediaType, OpenApi, Operation, RequestBody, Response, SchemaObject, SecurityScheme,
        StatusCode,
    },
    operation::{ParamLocation, add_parameters, parameters_from_schema, set_body},
    transform::TransformOperation,
};
use axum::{Json, response::NoContent};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, json_schema};
use tilefold_protocol::{
    ChannelMessage, ClientMessage, ClipLine, Id, Position, RaceClientMessage, RaceMessage, Refusal,
    ServerMessage,
};
use tilefold_rules::Step;

use super::{
    created::{Created, Ensured},
    devices::PairingCode,
    download::Extension,
    leaderboards::PlayerId,
    notes::PathPly,
    races::Entrant,
};
use crate::{
    app::App,
    body::JsonBody,
    chores::LongJson,
    extract::{Bearer, Keyed, Local, Maker, PathId, Query, RaceId, Viewer},
    permits::Caller,
    refused::Refused,
};

const SCHEMAS: &str = "#/components/schemas/";
const KEY: &str = "key";

pub fn describe(routes: fn() -> ApiRouter<Arc<App>>) -> OpenApi {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let settings = settings.with(|settings| settings.definitions_path = SCHEMAS.into());
    generate::in_context(|context| {
        context.schema = settings.into_generator();
        // OpenAPI has no place for a websocket's messages, or for the parts that bodies share,
        // but among the schemas.
        context.schema.subschema_for::<ServerMessage>();
        context.schema.subschema_for::<ChannelMessage>();
        context.schema.subschema_for::<Position>();
        context.schema.subschema_for::<ClipLine>();
        context.schema.subschema_for::<Step>();
        context.schema.subschema_for::<RaceMessage>();
        named_input::<ClientMessage>(context);
        named_input::<RaceClientMessage>(context);
    });
    let bearer = SecurityScheme::Http {
        scheme: "bearer".into(),
        bearer_format: None,
        description: Some("Any 16 to 128 characters that the client makes up.".into()),
        extensions: Default::default(),
    };
    let mut description = OpenApi::default();
    let _ = routes().finish_api_with(&mut description, |api| {
        api.title("Tilefold").version(env!("CARGO_PKG_VERSION")).security_scheme(KEY, bearer)
    });
    description
}

/// A type as it is read, in which a field with a default may be left out. The named schemas are
/// of types as they are written, so this one refers to none of them.
fn input<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
    });
    settings.into_generator().into_root_schema_for::<T>()
}

fn named_input<T: JsonSchema>(context: &mut GenContext) -> Schema {
    context.schema.definitions_mut().insert(T::schema_name().into(), input::<T>().into());
    Schema::new_ref(format!("{SCHEMAS}{}", T::schema_name()))
}

fn content(schema: Schema) -> MediaType {
    let schema = SchemaObject { json_schema: schema, example: None, external_docs: None };
    MediaType { schema: Some(schema), ..MediaType::default() }
}

fn takes(media_type: &str, schema: Schema, required: bool) -> RequestBody {
    let content = [(media_type.into(), content(schema))].into();
    RequestBody { content, required, ..RequestBody::default() }
}

/// For a handler that reads its body itself.
pub fn takes_file(mut operation: TransformOperation) -> TransformOperation {
    let body = takes("application/octet-stream", json_schema!({}), true);
    operation.inner_mut().request_body = Some(aide::openapi::ReferenceOr::Item(body));
    operation
}

/// For a handler that tells the two apart by the content type.
pub fn takes_json_or_picture<T: JsonSchema>(
    mut operation: TransformOperation,
) -> TransformOperation {
    let mut body = takes("application/json", aide::generate::in_context(named_input::<T>), true);
    body.content.insert("image/*".into(), content(json_schema!({})));
    operation.inner_mut().request_body = Some(aide::openapi::ReferenceOr::Item(body));
    operation
}

/// For a handler that makes its response itself. `T` is the file's content, or each of its lines.
pub fn gives<T: JsonSchema>(
    media_type: &str,
) -> impl FnOnce(TransformOperation) -> TransformOperation {
    move |operation| {
        operation.response_with::<200, Json<T>, _>(|mut response| {
            let content = &mut response.inner().content;
            *content = content.drain(..).map(|(_, schema)| (media_type.into(), schema)).collect();
            response
        })
    }
}

pub fn gives_nothing(operation: TransformOperation) -> TransformOperation {
    operation.response::<204, NoContent>()
}

pub fn websocket(messages: &str) -> impl FnOnce(TransformOperation) -> TransformOperation {
    let messages = format!("A websocket, whose messages are {messages}.");
    move |operation| {
        let operation = operation.default_response::<Json<Refusal>>();
        operation.response_with::<101, (), _>(|it| it.description(&messages))
    }
}

/// A string in the path.
fn path_parameter<T: JsonSchema>(context: &mut GenContext, operation: &mut Operation, name: &str) {
    let schema = json_schema!({"properties": {name: input::<T>()}, "required": [name]});
    let parameters = parameters_from_schema(context, schema, ParamLocation::Path);
    add_parameters(context, operation, parameters);
}

impl<T: JsonSchema> OperationOutput for LongJson<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        <Json<T> as OperationOutput>::inferred_responses(context, operation)
    }
}

macro_rules! needs_key {
    ($($extractor:ty),*) => {$(
        impl OperationInput for $extractor {
            fn operation_input(_: &mut GenContext, operation: &mut Operation) {
                operation.security = vec![[(KEY.into(), vec![])].into()];
            }
        }
    )*};
}

needs_key!(Bearer, Keyed, Maker, Local);

impl OperationInput for Viewer {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        operation.security = vec![[].into(), [(KEY.into(), vec![])].into()];
    }
}

impl OperationInput for Caller {}

macro_rules! in_path {
    ($($extractor:ty => $name:literal: $type:ty),*) => {$(
        impl OperationInput for $extractor {
            fn operation_input(context: &mut GenContext, operation: &mut Operation) {
                path_parameter::<$type>(context, operation, $name);
            }
        }
    )*};
}

in_path! {
    PathId => "id": Id,
    RaceId => "id": Id,
    Entrant => "entrant": Id,
    PlayerId => "player": Id,
    PairingCode => "code": Id,
    PathPly => "ply": usize,
    Extension => "extension": String
}

impl<T: JsonSchema> OperationInput for Query<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        let parameters = parameters_from_schema(context, input::<T>(), ParamLocation::Query);
        add_parameters(context, operation, parameters);
    }
}

impl<T: JsonSchema> OperationInput for JsonBody<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        let required = input::<T>().get("required").is_some();
        let body = takes("application/json", named_input::<T>(context), required);
        set_body(context, operation, body);
    }
}

impl OperationOutput for Refused {
    type Inner = Refusal;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        Json::<Refusal>::operation_response(context, operation)
            .map(|any| (None, any))
            .into_iter()
            .collect()
    }
}

type Responses = Vec<(Option<StatusCode>, Response)>;

fn responses<T: JsonSchema>(
    context: &mut GenContext,
    operation: &mut Operation,
    statuses: &[u16],
) -> Responses {
    let body = Json::<T>::operation_response(context, operation);
    let with = |&status| Some((Some(StatusCode::Code(status)), body.clone()?));
    statuses.iter().filter_map(with).collect()
}

impl<T: JsonSchema> OperationOutput for Created<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        responses::<T>(context, operation, &[201])
    }
}

impl<T: JsonSchema> OperationOutput for Ensured<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        responses::<T>(context, operation, &[200, 201])
    }
}
