use crate::parse::secrets::{self, Secret};
use crate::rules::prelude::*;
use crate::scan::Text;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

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
        Sample::Body("Connect to `postgres://farm:Zq81kTw0x@db.quillhaven.net/seeds`."),
        Sample::Body("Connect to `$DATABASE_URL`."),
    ),
    check: Check::Text(check),
};

fn check(text: &Text) -> Vec<Fault> {
    let fault = |secret: Secret| {
        let stub = secrets::stub(secret.span.of(&text.source.text));
        let message = format!("Secret in plain text: {}, {}", secret.kind, code(&stub));
        // No excerpt: the line of a private key has nothing by which it could be masked.
        let location = Location::line(&text.source.path, text.source.line(secret.span.start()));
        let digest = FxBuildHasher.hash_one(secret.span.of(&text.source.text)) % 0x1000;
        Fault::fact(High, location, message, "Revoke it, and read it from an environment variable")
            .about(format!("{stub}{digest:03x}"))
    };
    secrets::find(&text.source.text).map(fault).collect()
}
