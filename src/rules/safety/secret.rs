use sha2::{Digest, Sha256};

use crate::rules::prelude::*;
use crate::text::secrets::Secret;
use crate::text::{FileText, secrets};

pub static RULE: Rule = Rule {
    id: "secret",
    family: Family::Safety,
    severity: "High",
    summary: "A credential is written into a file",
    advice: "Revoke each credential, and read it from the environment",
    explanation: "Skills are shared, committed and sent to a model. This finds providers' tokens, private \
        keys and passwords in URLs, in any text file of the skill, and never prints one whole. \
        Placeholders, documented example keys and environment look-ups are not reported.",
    example: Example::new(
        Sample::Prose("A script sets `GITHUB_TOKEN` to a real token."),
        Sample::Prose("A script reads `$GITHUB_TOKEN`, or shows `<your_token>`."),
    ),
    check: Check::Text(check),
};

fn check(text: &FileText) -> Vec<Fault> {
    let fault = |secret: Secret| {
        let stub = secrets::stub(secret.span.of(&text.source.text));
        let message = format!("Secret in plain text: {}, {}", secret.kind, code(&stub));
        // No excerpt: the line of a private key has nothing by which it could be masked.
        let location = Location::line(&text.source.path, text.source.line(secret.span.start()));
        // Enough to tell two secrets apart, and too little to test a guess against.
        let digest = Sha256::digest(secret.span.of(&text.source.text))[0];
        Fault::fact(High, location, message, "Revoke it, and read it from an environment variable")
            .about(format!("{stub}{digest:02x}"))
    };
    secrets::find(&text.source.text).map(fault).collect()
}
