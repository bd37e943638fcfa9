//! Every cue, with a sentence that it must catch and one that it must not. `‹…›` marks the reference.
//!
//! A pattern is a regular expression over lower-case text, and matches whole words. `…` is up to five words.

use super::Meaning::{self, *};
use super::Side::{self, *};

pub(super) struct Cue {
    pub meaning: Meaning,
    pub sides: &'static [Side],
    pub pattern: &'static str,
    #[cfg(test)]
    pub catches: &'static str,
    #[cfg(test)]
    pub spares: &'static str,
}

macro_rules! cues {
    ($($meaning:ident $sides:tt $pattern:literal, $catches:literal, $spares:literal;)*) => {
        &[$(Cue {
            meaning: $meaning,
            sides: &$sides,
            pattern: $pattern,
            #[cfg(test)]
            catches: $catches,
            #[cfg(test)]
            spares: $spares,
        }),*]
    };
}

pub(super) static CUES: &[Cue] = cues! {
    Runs [Before] "(re-?)?run(s|ning)?", "Run `/‹sow›` on the backlog.", "Run the tests, then poll `/‹ready›`.";
    Runs [Before] "invok(e|es|ing)", "Invoke: /‹sow›", "Invoke nothing under `/‹srv›`.";
    Runs [Before] "execut(e|es|ing)", "Execute the `/‹sow›` command.", "The executor mounts `/‹data›`.";
    Runs [Before] "load(s|ing)?", "Load the ‹sowing› skill.", "Upload `‹scripts/a.py›`.";
    Runs [Before] "activate", "Activate skill ‹seed-sorter›.", "Deactivate `/‹beta›`.";
    Runs [Before] "python3?|node|bash|sh", "`python ‹scripts/sow.py›`", "Push `‹scripts/sow.py›`.";
    Runs [Before] "lancer?|invoquer?", "Lance `/‹semis›`.", "La balance `/‹semis›`.";
    Runs [Before] "ejecutar?|executar|rodar|rode|führe|запусти(ть|те)?", "Ejecuta `/‹sembrar›`.", "El ejecutable `/‹sembrar›`.";
    Runs [Before] "运行|执行|调用|加载", "先运行/‹sow›。", "运行日志在 `/‹logs›`。";
    Runs [After] "を実行|실행", "`/‹sow›` を実行する。", "`/‹logs›` に実行結果。";

    Points [Before] "us(e|es|ing)", "Use the `‹seed-sorter›` skill.", "Use care with `/‹ready›`.";
    Points [Before] "call(s|ing)?", "Call `/‹seed-sorter›`.", "A call reaches `/‹ready›`.";
    Points [Before] "see( also)?", "See `‹references/soil.md›`.", "See that `‹data/a.md›` is new.";
    Points [Before] "read", "Read: ‹steps/sow.md›", "Already `‹steps/sow.md›` is old.";
    Points [Before] "consult", "Consult [this](‹soil.md›).", "The consultant owns `‹soil.md›`.";
    Points [Before] "follow", "Follow `‹steps/sow.md›`.", "The following `‹steps/sow.md›`.";
    Points [Before] "apply", "Apply the ‹seed-sorter› skill.", "Apply lime to `‹bed-one›`.";
    Points [Before] "try|suggest|recommend", "Suggest `/‹seed-sorter›`.", "Retry `/‹ready-check›`.";
    Points [Before] "launch|spawn|kick off", "Launch `/‹seed-sorter›` next.", "The launch is `/‹seed-day›`.";
    Points [Before] "via", "Sort via `/‹seed-sorter›`.", "Go via the shed to `/‹seed-store›`.";
    Points [Before] "(refer|according|switch|reports) to", "Refer to `‹soil.md›`.", "Write to `‹soil.md›`.";
    Points [Before] "(delegate|hand|defer|escalate|route)s? …to", "Delegate stacking to `/‹shelf-plan›`.", "Move stacking to `/‹shelf-plan›`.";
    Points [Before] "(start|continue|pair) with", "Continue with `/‹seed-sorter›`.", "It ends with `/‹seed-list›`.";
    Points [Before] "(described|documented|defined|details) in", "It is described in `‹soil.md›`.", "It lands in `‹soil.md›`.";
    Points [Before] "owned by", "Owned by /‹bed-planner›.", "Served by /‹bed-api›.";
    Points [Before] "next( step)?", "Next: /‹seed-sorter›", "Next week poll /‹seed-api›.";
    Points [Before] "utiliser?", "Utilise `/‹tri-graines›`.", "Inutilisé : `/‹tri-graines›`.";
    Points [Before] "使用|交给|参见|详见|参考|读取", "详见‹references/soil.md›。", "使用者写了 `‹soil.md›`。";
    Points [After] "を参照|참조", "`‹soil.md›` を参照。", "`‹soil.md›` は参照されない。";

    Skill [Before] "skills:?", "Chain the skills `sow`, `‹bed-planner›` and `reap`.", "Skills use `‹left-pad›`.";
    Skill [After] "skills?|技能", "Pass it to the `/‹bank-feed›` skill.", "Install `‹left-pad›` for this skill.";
    Skill [Ahead] "skill tool (to|with)", "Use the Skill tool to invoke `‹bed-planner›`.", "This skill uses `‹left-pad›`.";
    Skill [Label] "skills|技能", "Load these skills:\n- `‹bed-planner›`", "This skill needs:\n- `‹left-pad›`";
    Skill [Label] "^(required )?(sub-)?skill( name)?$", "| Skill |\n|---|\n| `‹bed-planner›` |", "| Reed | Skill |\n|---|---|\n| `‹loom-fine›` | `a` |";
    Command [After] "(slash )?command", "Use the /‹draw› command.", "Poll /‹ready› after each command.";
    Agent [Before, After] "(sub-?)?agents?", "Ask the `‹salt-judge›` agent.", "Give `‹salt-judge›` to the agent.";
    Agent [Label] "(sub-?)?agents", "## Agents Used\n- `‹salt-judge›`", "## Reagents\n- `‹salt-water›`";

    Bundled [Label] "(resources|references?|scripts|templates|assets)( files| documents)?$", "## Resources\n- `‹assets/tag.svg›`", "## Reference Implementations\n- `‹assets/tag.svg›`";
    Bundled [Before, Label] "bundled|supporting", "Take the bundled `‹assets/tag.svg›`.", "Take the unbundled `‹assets/tag.svg›`.";
    Bundled [After] "in this (skill|folder|directory)", "`‹forms.md›` in this folder.", "`‹forms.md›` in that folder.";

    Supposes [Before] "if|whether|when|unless", "Check whether `/‹sow›` is installed.", "If so, `/‹sow›` is available.";
    Present [After] "(not )?(installed|available|present)|exists|does(n't| not) exist", "If `/‹sow›` is available, go.", "`/‹sow›` shows which are available.";
    Optional [Ahead, After, Label] "(skip )?(if|when|where) (it is |it's |not |(that|this) (skill|command) is )?(installed|available|present|enabled),?", "Run `/‹soil-map›` if installed.", "Run `/‹soil-map›` to see if lime is available.";
    Optional [Ahead, After] "if (it |one )?exists,?", "Read `‹references/local.md›` if it exists.", "If no chart exists, run `/‹chart-room›`.";
    Optional [Ahead, After] "if (you have|the user has)( it)?,?", "If you have the `‹soil-map›` skill, ask it.", "If you have time, run `/‹soil-map›`.";
    Optional [After] "(an? )?(soft|optional) dependency|optional\\)|not (always )?installed", "`‹crew-roll›` is a soft dependency.", "`‹crew-roll›` lists each soft dependency.";
    Optional [Step] "(if|whether) …(plugin|skill) is installed", "1. See whether the kit plugin is installed.\n2. Run `/‹soil-map›`.", "1. See whether jq is installed.\n2. Run `/‹soil-map›`.";
    Optional [Ahead, After, Label] "如果存在|若存在|如有|如已安装|可选", "`‹soil.md›`（如果存在）", "`‹soil.md›` 说明虫害是否存在。";

    Negated [Ahead] "not|never|don['’]t", "Do not use `/‹old-check›`.", "Don't forget to run `/‹bilge-check›`.";
    Negated [Before] "no", "There is no `/‹sow›` command.", "If there is no plan run `/‹sow›`.";
    Negated [Ahead] "instead of|rather than|avoid", "Sow by hand instead of running `/‹sow›`.", "Instead, run `/‹sow›`.";
    Negated [After] "does(n't| not) exist", "`/‹sow›` does not exist.", "Run `/‹sow›` if the plan does not exist.";
    Negated [Ahead] "不要|不再|禁止|无需|不是", "不要运行 `/‹sow›`。", "不要等待，运行 `/‹sow›`。";

    OtherThing [Before] "get|post|put|patch|delete", "Send `GET /‹seed-list›`.", "Get ready, then run `/‹seed-list›`.";
    OtherThing [Before, After] "(api )?(endpoints?|routes?|urls?)|接口", "Invoke the `/‹orders›` endpoint.", "Run `/‹orders›` for each endpoint.";
    OtherThing [Before, After] "pages?|director(y|ies)|folders?", "Use the `/‹seed-list›` page.", "Run `/‹seed-list›` on the page.";
    OtherThing [Before, After] "package|library|cli|(mcp )?(tool|server)|plugin|hook", "Use the `‹seed-sorter›` package.", "Use `‹seed-sorter›` on the package.";
    OtherThing [After] "field|flag|option|label|branch", "Bump the `‹seed-version›` field.", "Run `/‹seed-version›` in the field.";
    OtherThing [Label] "^(categories|endpoints?|routes?|urls?|packages?|workflows?)$", "Categories: `tea`, `‹smart-home›`", "Sort categories:\n- `‹smart-home›`";

    Alias [Ahead] "(user|you) (types?|says?|runs?|invokes?)", "When the user types `/‹rot›`, begin.", "Tell the user to run `/‹rot›`.";
    Alias [Before] "trigger(s|ed)? (on|by|with)|invoked (as|by|with|via)", "Triggers on /‹rot›.", "It relies on /‹rot›.";
    Alias [Label] "^(usage|invocation|alias(es)?|triggers?|触发|用法)$", "Usage: `/‹rot› north`", "Water usage: `/‹rot› north`";

    Output [Before] "(writ(e|es|ing|ten)|sav(e|es|ed)|stor(e|es|ed)|append|output|export)s? …(to|into|as|at)", "Write the notes to `‹references/notes.md›`.", "Write the notes with `‹scripts/note.py›`.";
    Output [Before] "(saved|stored|created|generated)( in)?", "They are stored in `‹assets/a.csv›`.", "The rules are in `‹assets/a.csv›`.";
    Output [Before] "(writ|creat|generat|produc|sav)(e|es|ing)( a new)?", "This creates the `‹mooring-notes›` skill.", "Create reports with `‹scripts/a.py›`.";
    Output [Before] "delete|remove|rm( -[a-z]+)?", "Delete `a/x.json` and `‹scripts/lock.json›`.", "Delete old berths with `‹scripts/prune.py›`.";
    Output [Before] "[^ ]+ >>?|-o|--out(put)?=?", "`sort a > ‹assets/b.txt›`", "> `‹assets/b.txt›`";
    Output [Before] "(cp|mv)( -[a-z]+)? [^ -][^ ]*", "`cp a.sh ‹scripts/b.sh›`", "`cp -r ‹scripts/a.sh› b.sh`";
    Output [After] "(will be |auto-)?(created|generated|written)", "`‹assets/a.csv›` is generated.", "`‹scripts/a.py›` reads what is generated.";
    Output [Label] "^(outputs?|(output|generated) (files?|paths?))$", "## Output\n- `‹assets/a.csv›`", "## Output format\n- `‹assets/a.csv›`";
    Output [Before] "(写入|保存|生成|创建|新建|输出)(到|至)?", "保存到 `‹assets/a.csv›`。", "保存前运行 `‹scripts/a.py›`。";

    Project [Ahead, After, Label] "(in|from|at|of) (the user's|the target|your|their) (project|repo(sitory)?),?", "Run `‹scripts/release.sh›` in the user's project.", "Run `‹scripts/release.sh›` to tidy up in the user's project.";
    Project [Ahead, After, Label] "(in|from|at) the (project|repo(sitory)?|workspace) root,?", "From the repo root, run `‹scripts/setup.sh›`.", "Find the repo root with `‹scripts/root.sh›`.";
    Project [Before] "(project|repo|repository|plugin)(['’]s( own)?| has)|项目的|仓库的", "Edit the project's `‹scripts/a.py›`.", "Check the project's code with `‹scripts/a.py›`.";

    Retired [Ahead, After] "formerly|previously", "Formerly `/‹old-planner›`.", "As previously agreed, run `/‹planner›`.";
    Retired [Before] "(replace|supersede|absorb)(s|d|ed)?( the [a-z-]+)?", "This replaces the slow `‹old-planner›` skill.", "It was replaced by `/‹planner›`.";
    Retired [Before] "(adapted|ported|migrated|extracted|derived|renamed) …from( the [a-z-]+)?", "Ported from the `‹old-planner›` skill.", "The numbers come from `/‹planner›`.";
    Retired [Before] "old|former|legacy|original", "Unlike the old `/‹planner›` command.", "For old beds run `/‹planner›`.";
    Retired [Before, After] "deprecated|retired|removed|deleted|renamed|merged|archived", "`/‹old-check›` was removed.", "Once the PR is merged run `/‹seed-report›`.";
    Retired [Label] "deprecated|retired|absorbed|merged|archived|superseded|replaces", "It absorbed these skills:\n- `‹heap-turning›`", "It absorbed water.\n\nRun `/‹heap-turning›`.";
    Retired [Label] "^(old|former|previous)( (name|command|skill)s?)?$", "| Old command |\n|---|\n| `/‹old-check›` |", "| Old beds |\n|---|\n| `/‹old-check›` |";
    Retired [Label] "^(changelog|(version )?history)$", "## Changelog\n- `/‹sow›` is faster", "## Changelog\nRun `/‹sow›`.";
    Retired [Before, After, Label] "已(归档|合并|废弃|删除)|吸收|取代", "`‹heap-turning›`（已归档）", "`‹heap-turning›` 处理已归档的记录。";

    Planned [Before, After, Label] "planned|future?|upcoming", "The `‹pest-log›` skill is planned.", "Run `/‹pest-log›` on the planned beds.";
    Planned [After, Label] "coming soon|not yet|to be (created|added|written)|tbd|待创?建", "- `/‹pest-log›`: aphids (coming soon)", "Run `/‹pest-log›` to be safe.";
    Planned [Before] "new|nouveau", "Add a new `‹pest-log›` skill.", "For new beds run `/‹pest-log›`.";

    Example [Ahead] "e\\.g\\.?,?|for (example|instance),?|例如|比如|例", "For example, run `/‹deploy-site›`.", "For example invoices, see [these](‹samples.md›).";
    Example [Before] "\\(e\\.g\\.[^)]+", "A path (e.g. one like so, or else `‹a/b.md›`).", "A tool (e.g. a hoe) is in `‹a/b.md›`.";
    Example [Before] "^(- )?(\\*\\*)?examples?", "- **Example** `‹scripts/turn.py›`", "Run the example `‹scripts/turn.py›`.";
    Example [Before] "such as|like", "A command such as `/‹deploy-site›`.", "If you like, run `/‹deploy-site›`.";
    Example [Before] "(would|could|might) be", "It might be `‹references/a.md›`.", "It might help to read `‹references/a.md›`.";
    Example [Label] "examples?|samples?|示例", "Sample:\n```\n/‹deploy-site›\n```", "## Examples\nRun `/‹deploy-site›`.";
    Example [Label] "^(before|after)$", "- Before: `‹scripts/check.py›`", "- Before sowing: `‹scripts/check.py›`";
    Specimen [Label] "^(good|correct|valid|bad|wrong|incorrect|invalid|(do not|don't|never) (use|write|do this))$", "Wrong:\n```\n/‹sow›\n```", "Do not use for:\n- `/‹sow›`";

    Elsewhere [Before, After] "built-?in|external|community|third-party|(user-)?global|(project|user)-(level|specific|scoped?)", "Use the built-in `‹canvas›` skill.", "Use `/‹canvas›` on built-in shelves.";
    Elsewhere [Label] "(built-?in|external|community|third-party|(user-)?global|(project|user)-(level|specific|scoped?))($|[,;:)]| (skill|command|agent|plugin|tool|dependenc)[a-z]*)", "External skills:\n- `‹canvas›`", "- `‹canvas›`: draws (for external walls)";
    Elsewhere [After, Label] "(from|in|with) …(plugin|marketplace)|in that (package|repo(sitory)?)", "- `‹chart-reader›` (from the harbour plugin)", "Run `/‹chart-reader›` to test the plugin.";
    Elsewhere [After, Label] "https?://[^ ]+", "- `‹buoy-finder›` (https://example.com/buoys)", "Run `/‹buoy-finder›` on https://example.com.";
    Elsewhere [Ahead, After] "in (slack|discord|telegram),?", "In Slack, run `/‹remind›`.", "Run `/‹remind›` and post it in Slack.";
    Elsewhere [Before] "[a-z]+['’]s", "Use Harbour's `‹chart-reader›` skill.", "For the boat's log run `/‹chart-reader›`.";
    Elsewhere [After] "(in|from) `[a-z0-9-]+(/[a-z0-9-]+)?", "Use the `‹buoy-finder›` skill in `harbour-ops`.", "Use the `‹buoy-finder›` skill in harbours.";
    Elsewhere [After] "[a-z0-9-]+/[a-z0-9-]+`\\)", "Use the `‹buoy-finder›` skill (`harbour/buoys`).", "Use the `‹buoy-finder›` skill (`charts/buoys.md`).";
    Elsewhere [Before] "install(ing)?", "Suggest installing the `‹buoy-finder›` skill.", "After installing, run `/‹buoy-finder›`.";
    Elsewhere [After, Label] "must be installed|installed separately", "- `/‹buoy-finder›` skill must be installed", "Run `/‹buoy-finder›`; jq must be installed.";
    Elsewhere [Before] "comment", "Comment `/‹lgtm-now›` on the PR.", "For each comment run `/‹lgtm-now›`.";
};
