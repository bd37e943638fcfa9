use crate::rules::prelude::*;
use crate::text::FileText;
use crate::text::secrets::Redacted;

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
    let source = text.source;
    let fault = |Redacted { kind, span, stub, digest }: &Redacted| {
        // No excerpt: a line with one credential often holds another, of no known shape.
        let location = Location::line(&source.path, source.line(span.start()));
        let message = format!("Secret in plain text: {kind}, {}", code(stub));
        Fault::fact(High, location, message, "Revoke it, and read it from an environment variable")
            .about(format!("{stub}{digest:02x}"))
    };
    source.secrets.iter().map(fault).collect()
}
