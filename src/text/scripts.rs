//! Which files are programs.

use super::source::Source;
use super::words::Words;

static SHELL_EXTENSIONS: Words = Words::new("sh bash zsh fish ps1");
static OTHER_EXTENSIONS: Words =
    Words::new("py js mjs cjs ts mts tsx jsx rb pl php lua go rs swift applescript scpt bat cmd vbs r");

impl Source {
    pub fn is_script(&self) -> bool {
        self.text.starts_with("#!") || self.is_shell_script() || self.has_extension(&OTHER_EXTENSIONS)
    }

    pub fn is_shell_script(&self) -> bool {
        let mut interpreter =
            self.after(0).strip_prefix("#!").into_iter().flat_map(|line| line.split(['/', ' ']));
        interpreter.any(|word| SHELL_EXTENSIONS.contains(word)) || self.has_extension(&SHELL_EXTENSIONS)
    }

    fn has_extension(&self, extensions: &Words) -> bool {
        self.path
            .extension()
            .is_some_and(|extension| extensions.contains_any_case(&extension.to_string_lossy()))
    }
}
