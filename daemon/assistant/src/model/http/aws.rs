//! Signs requests to Amazon Bedrock with whatever AWS credentials the caller has.

use std::time::{Duration, Instant};

use ado_azure::network::{self, Network};
use ado_protocol::{Attempt, Error, Result};
use bytes::Bytes;
use reqsign_aws_v4::{Credential, DefaultCredentialProvider, PercentEncodingMode, RequestSigner};
use reqsign_core::{
    CommandExecute, CommandOutput, Context, HttpSend, ProvideCredential, SignRequest,
    SigningCredential, StaticEnv, hash,
};
use reqsign_crypto_rustcrypto::RustCryptoProvider;
use reqsign_file_read_tokio::TokioFileRead;
use tokio::sync::Mutex;

use crate::model::Surroundings;
use crate::model::destination::AwsScope;

/// So that signing in as somebody else soon takes effect.
const LONGEST_KEPT: Duration = Duration::from_secs(300);
/// Long enough to approve a `credential_process` that asks.
const PATIENCE: Duration = Duration::from_secs(120);
/// Away from AWS, nothing answers at the address of the instance's metadata.
const NEARBY_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Signer {
    context: Context,
    signer: RequestSigner,
    temporary: Mutex<Option<(Instant, Credential)>>,
}

impl Signer {
    pub fn new(scope: &AwsScope, surroundings: &Surroundings) -> Self {
        let environment = &surroundings.environment;
        let home = environment.user_home();
        let variables = environment.family("AWS_").map(|(name, value)| (name.into(), value.into()));
        let context = Context::new()
            .with_env(StaticEnv { home_dir: home.map(Into::into), envs: variables.collect() })
            .with_file_read(TokioFileRead)
            .with_crypto(RustCryptoProvider)
            .with_http_send(surroundings.clone())
            .with_command_execute(surroundings.clone());
        let signer = RequestSigner::new(scope.service, &scope.region)
            .with_percent_encoding_mode(PercentEncodingMode::Double);
        Self { context, signer, temporary: Mutex::default() }
    }

    pub async fn sign(&self, request: reqwest::Request) -> Result<reqwest::Request> {
        let credential = self.credential().await?;
        let signed = async {
            let (mut head, body) = http::Request::try_from(request)?.into_parts();
            let digest =
                hash::hex_sha256(&RustCryptoProvider, body.as_bytes().unwrap_or_default())?;
            head.headers.insert("x-amz-content-sha256", digest.try_into()?);
            self.signer.sign_request(&self.context, &mut head, Some(&credential), None).await?;
            Ok::<_, Box<dyn std::error::Error>>(http::Request::from_parts(head, body).try_into()?)
        };
        signed.await.or_cannot("sign the request for AWS")
    }

    /// Lasting keys are read anew each time, so that a corrected file counts at once.
    async fn credential(&self) -> Result<Credential> {
        let mut kept = self.temporary.lock().await;
        if let Some((since, credential)) = &*kept
            && since.elapsed() < LONGEST_KEPT
            && credential.is_valid()
        {
            return Ok(credential.clone());
        }
        let chain = DefaultCredentialProvider::new();
        let found =
            match tokio::time::timeout(PATIENCE, chain.provide_credential(&self.context)).await {
                Ok(Ok(Some(credential))) => Ok(credential),
                Ok(Ok(None)) => Err("found no AWS credentials that work".into()),
                Ok(Err(cause)) => Err(format!("cannot get AWS credentials: {cause}")),
                Err(_) => Err("gave up waiting for AWS credentials".into()),
            };
        let credential =
            found.map_err(|message: String| Error::sign_in(message).hint(AwsScope::SIGN_IN))?;
        *kept = credential.expires_in.map(|_| (Instant::now(), credential.clone()));
        Ok(credential)
    }
}

fn unexpected(cause: impl ToString) -> reqsign_core::Error {
    reqsign_core::Error::unexpected(cause.to_string())
}

impl HttpSend for Surroundings {
    async fn http_send(
        &self,
        request: http::Request<Bytes>,
    ) -> reqsign_core::Result<http::Response<Bytes>> {
        let request = reqwest::Request::try_from(request).map_err(unexpected)?;
        let mut builder = Network::new(&self.environment, None).builder().map_err(unexpected)?;
        // Only an instance's or a container's own credentials come over plain HTTP.
        if request.url().scheme() == "http" {
            builder = builder.no_proxy().connect_timeout(NEARBY_PATIENCE);
        }
        let http = network::build(builder).map_err(unexpected)?;
        let response = http.execute(request).await.map_err(unexpected)?;
        let mut whole = http::Response::new(Bytes::new());
        (*whole.status_mut(), *whole.headers_mut()) =
            (response.status(), response.headers().clone());
        *whole.body_mut() = response.bytes().await.map_err(unexpected)?;
        Ok(whole)
    }
}

impl CommandExecute for Surroundings {
    async fn command_execute(
        &self,
        program: &str,
        arguments: &[&str],
    ) -> reqsign_core::Result<CommandOutput> {
        let mut command = self.command(program);
        command.args(arguments).envs(self.environment.family("AWS_"));
        let output = command.output().await.map_err(unexpected)?;
        let status = output.status.code().unwrap_or(-1);
        Ok(CommandOutput { status, stdout: output.stdout, stderr: output.stderr })
    }
}
