//! Codex's agents: TOML files that may hold any key of `config.toml`.

use crate::base::span::Span;
use crate::hosts::SearchRules;
use crate::hosts::agents::{Agents, built_in};
use crate::hosts::fields::{Shape, strict};
use crate::hosts::format::{Flaw, Format, Reaction};
use crate::hosts::reading::{Problem, Reading};
use crate::text::words::Words;

pub(super) static AGENTS: Agents = Agents {
    format: |site| if site.is_declared { &DECLARED } else { &FORMAT },
    search: SearchRules { suffixes: &[".toml"], ..SearchRules::ANYWHERE },
    built_in: &[
        built_in("default", "All tools", "Takes work that fits no other agent"),
        built_in("worker", "All tools", "Carries out changes"),
        built_in("explorer", "Read-only", "Searches a codebase"),
    ],
    ..Agents::PLAIN
};

/// `[agents.NAME]` in `config.toml` gives such a file its name and description.
const DECLARED: Format = Format {
    reaction: reaction_if_declared,
    fields: &[
        strict("name", Shape::TypedText),
        strict("description", Shape::TypedText),
        strict("nickname_candidates", Shape::Names),
        strict("developer_instructions", Shape::TypedText),
        strict("model", Shape::TypedText),
        strict("sandbox_mode", Shape::OneOf(&["read-only", "workspace-write", "danger-full-access"])),
        strict("tools", Shape::Map),
        strict("skills", Shape::Map),
        strict("mcp_servers", Shape::Map),
    ],
    other_keys: Some(&CONFIG_KEYS),
    ..Format::PLAIN
};

const FORMAT: Format =
    Format { reaction, check: |agent| Vec::from_iter(lacks_instructions(agent)), ..DECLARED };

fn reaction_if_declared(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    match flaw {
        Utf16 | CarriageReturns | InvalidBytes | BrokenToml | UnknownField | WrongType => {
            Some(Reaction::SKIPS_AGENT)
        }
        NameConflict => Some(Reaction::LOADS_ONE),
        _ => None,
    }
}

fn reaction(flaw: Flaw) -> Option<Reaction> {
    use Flaw::*;
    match flaw {
        NameMissing | NameEmpty | DescriptionMissing | DescriptionEmpty => Some(Reaction::SKIPS_AGENT),
        _ => reaction_if_declared(flaw),
    }
}

fn lacks_instructions(agent: &Reading) -> Option<Problem> {
    (agent.entry.frontmatter().is_readable() && agent.text("developer_instructions").is_none()).then(|| {
        let (cause, fix) =
            ("it has no `developer_instructions`", "Put its instructions in `developer_instructions`");
        Problem::at(Flaw::NoInstructions, Reaction::SKIPS_AGENT, Span::new(0, 0), cause, fix)
    })
}

static CONFIG_KEYS: Words = Words::new(
    "agents allow_login_shell allow_symlinked_codex_home analytics approval_policy approvals_reviewer apps \
     apps_mcp_product_sku audio auto_review background_terminal_max_timeout browser_use chatgpt_base_url \
     check_for_update_on_startup cli_auth_credentials_store cloud code_mode compact_prompt computer_use daybreak \
     default_permissions desktop disable_paste_burst experimental_compact_prompt_file \
     experimental_realtime_start_instructions experimental_realtime_webrtc_call_base_url \
     experimental_realtime_ws_backend_prompt experimental_realtime_ws_base_url experimental_realtime_ws_model \
     experimental_realtime_ws_startup_context experimental_thread_store experimental_thread_store_endpoint \
     experimental_use_unified_exec_tool features feedback file_opener forced_chatgpt_workspace_id \
     forced_login_method ghost_snapshot goals hide_agent_reasoning history hooks include_apps_instructions \
     include_collaboration_mode_instructions include_environment_context include_environment_context_time \
     include_permissions_instructions instructions js_repl_node_module_dirs js_repl_node_path log_dir marketplaces \
     mcp_enterprise_managed_auth mcp_oauth_callback_port mcp_oauth_callback_url mcp_oauth_credentials_store \
     mcp_optional_startup_grace_ms memories model_auto_compact_token_limit model_auto_compact_token_limit_scope \
     model_catalog_json model_context_window model_instructions_file model_post_turn_compact_threshold_percent \
     model_provider model_providers model_reasoning_effort model_reasoning_summary model_verbosity notice notify \
     openai_base_url orchestrator oss_provider otel permissions personality plan_mode_reasoning_effort plugins \
     profile profiles project_doc_fallback_filenames project_doc_max_bytes project_root_markers projects realtime \
     responses responses_api_metadata review_model rollout_trace sandbox_workspace_write service_tier \
     shell_environment_policy show_raw_agent_reasoning sqlite_home suppress_unstable_features_warning \
     thread_unload_delay_secs tool_output_token_limit tool_suggest tui web_search windows",
);
