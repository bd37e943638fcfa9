//! What holds for every parser on any bytes: no panic, and no span outside its file.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::base::span::Span;
use crate::text::frontmatter::State;
use crate::text::source::Source;
use crate::text::yaml::{Node, Value};
use crate::text::{Parsed, data_paths, decode, mentions, paths, secrets};

/// Pieces that mean something to one of the parsers, between `¦`. Random bytes seldom get that far.
const FRAGMENTS: &str = "\n¦\n¦\n\n¦\r\n¦\r¦\t¦ ¦  ¦---\n¦---¦———\n¦===\n¦name: ¦description: ¦metadata:\n  ¦\
    related_skills: ¦agent: ¦parent: ¦: ¦- ¦1. ¦1、¦? ¦&a ¦*a¦!t ¦|¦>¦\"¦'¦“¦”¦[¦]¦{¦}¦(¦)¦,¦#¦# ¦**¦`¦``¦```¦```md\n¦\
    ~~~\n¦<!--¦-->¦<¦\\¦[a](¦![a](¦[a]: ¦%20¦%ff¦/¦./¦../¦~/.claude/skills/¦${CLAUDE_SKILL_DIR}/¦{baseDir}/¦$¦@¦\
    references/¦data/¦a.md¦.json¦SKILL.md¦seed-sorter¦Skill(¦skill_view(¦subagent_type¦ skill¦技能¦\
    ## Related Skills\n¦Write ¦e.g. ¦. ¦。¦：¦é¦İ¦中¦🌱¦\u{a0}¦\u{3000}¦\u{85}¦\u{feff}¦\u{2028}¦\u{202e}¦\0¦\
    ://¦me:Zq8fLw2x@db.invalid¦ghp_¦Q7vK2mXp9LtR4bWz8N¦PRIVATE KEY-----";

fn markup() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('¦').collect::<Vec<_>>());
    prop::collection::vec(fragment, 0..40).prop_map(|fragments| fragments.concat())
}

fn check(bytes: &[u8]) {
    let (text, _) = decode::decode(bytes);
    let parsed = Parsed::parse(Source::new(Path::new("SKILL.md").into(), text));
    let text = parsed.text();
    assert!(text.is_char_boundary(parsed.frontmatter.body_start));
    for span in frontmatter_spans(&parsed).into_iter().chain(body_spans(&parsed)) {
        assert!(text.get(span.range()).is_some(), "{span:?} is not a stretch of {text:?}");
        parsed.source.sentence(span);
        let line = parsed.source.locate(span).line.unwrap_or_default() as usize;
        assert_eq!(line, 1 + text[..span.start()].matches('\n').count());
    }
    secrets::mask(text);
}

fn frontmatter_spans(parsed: &Parsed) -> Vec<Span> {
    let frontmatter = &parsed.frontmatter;
    let mut spans = vec![frontmatter.span];
    match &frontmatter.state {
        State::BadFence(at) | State::Invalid { at, .. } => spans.push(*at),
        State::Unquoted(values) => spans.extend(values),
        _ => {}
    }
    spans.extend(frontmatter.oddities.iter().map(|(_, span)| span));
    for field in &frontmatter.fields {
        spans.push(field.key_span);
        add_node_spans(&field.node, &mut spans);
    }
    spans
}

fn add_node_spans(node: &Node, spans: &mut Vec<Span>) {
    spans.push(node.span);
    spans.extend(node.items().into_iter().map(|(_, span)| span));
    if let Value::List(nodes) = &node.value {
        nodes.iter().for_each(|node| add_node_spans(node, spans));
    }
    for field in node.fields() {
        spans.push(field.key_span);
        add_node_spans(&field.node, spans);
    }
}

fn body_spans(parsed: &Parsed) -> Vec<Span> {
    let (text, outline) = (parsed.text(), &parsed.outline);
    let anchors =
        paths::Anchors { skill: vec!["CLAUDE_SKILL_DIR"], plugin: Vec::new(), homes: vec![".claude"] };
    let code = outline.code_spans.clone();
    let named = paths::find(parsed, &code, &anchors);
    let mut spans = [&code[..], &outline.comments].concat();
    spans.extend(outline.fences.iter().flat_map(|fence| [fence.span, fence.language]));
    spans.extend(outline.headings.iter().flat_map(|heading| [heading.title, heading.content]));
    spans.extend(named.iter().map(|path| path.span));
    for is_main in [true, false] {
        spans.extend(mentions::find(parsed, &code, &named, is_main).iter().map(|mention| mention.span));
    }
    spans.extend(data_paths::find(parsed, &named).iter().map(|path| path.span));
    spans.extend(secrets::find(text).map(|secret| secret.span));
    spans
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_bytes(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        check(&bytes);
    }

    #[test]
    fn any_markup(text in markup()) {
        check(text.as_bytes());
    }

    #[test]
    fn any_frontmatter_and_body(fields in markup(), body in markup()) {
        check(format!("---\nname: {fields}\n---\n{body}").as_bytes());
    }

    #[test]
    fn markup_in_utf16_cut_anywhere(text in markup(), cut in any::<prop::sample::Index>()) {
        let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        check(&bytes[..cut.index(bytes.len() + 1)]);
    }
}
