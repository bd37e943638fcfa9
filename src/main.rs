fn main() -> std::process::ExitCode {
    skills_audit::run()
}
