//! Whom to trust. Whenever TLS is used, the server's certificate is verified.

use std::sync::Arc;

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    },
    crypto::CryptoProvider,
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};
use tilefold_store::{Error, Result};
use tokio_postgres::{Socket, tls::MakeTlsConnect};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::options::Options;

/// The driver asks for a connector even for a socket file, which has no host name and gets no TLS.
/// rustls would refuse the empty name.
#[derive(Clone)]
pub struct Connector(MakeRustlsConnect);

impl MakeTlsConnect<Socket> for Connector {
    type Stream = <MakeRustlsConnect as MakeTlsConnect<Socket>>::Stream;
    type TlsConnect = <MakeRustlsConnect as MakeTlsConnect<Socket>>::TlsConnect;
    type Error = <MakeRustlsConnect as MakeTlsConnect<Socket>>::Error;

    fn make_tls_connect(&mut self, host: &str) -> Result<Self::TlsConnect, Self::Error> {
        let host = if host.is_empty() { "localhost" } else { host };
        MakeTlsConnect::<Socket>::make_tls_connect(&mut self.0, host)
    }
}

pub fn connector(options: &Options) -> Result<Connector> {
    let failed = |why: &dyn std::fmt::Display| Error::Failed(format!("TLS for PostgreSQL: {why}"));
    let mut roots = RootCertStore::empty();
    match &options.root_certificates {
        None => {
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        Some(file) => {
            let read = CertificateDer::pem_file_iter(file)
                .and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let certificates = read.map_err(|why| failed(&format!("sslrootcert {file}: {why}")))?;
            if roots.add_parsable_certificates(certificates).0 == 0 {
                return Err(failed(&format!("sslrootcert {file} holds no certificate")));
            }
        }
    }
    #[allow(deprecated, reason = "the other provider needs CMake and NASM on some systems")]
    let provider: Arc<CryptoProvider> = rustls::crypto::ring::default_provider().into();
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()
        .map_err(|why| failed(&why))?;
    let builder = if options.verify_host {
        builder.with_root_certificates(roots)
    } else {
        let full = WebPkiServerVerifier::builder_with_provider(roots.into(), provider).build();
        let verifier = AnyHost(full.map_err(|why| failed(&why))?);
        builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier))
    };
    Ok(Connector(MakeRustlsConnect::new(builder.with_no_client_auth())))
}

/// `verify-ca`: every check but that of the name, which rustls makes last.
#[derive(Debug)]
struct AnyHost(Arc<WebPkiServerVerifier>);

type Verdict<T> = Result<T, rustls::Error>;

impl ServerCertVerifier for AnyHost {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        match self.0.verify_server_cert(certificate, chain, name, ocsp, now) {
            Err(rustls::Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) => Ok(ServerCertVerified::assertion()),
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        self.0.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        self.0.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_verify_schemes()
    }
}
