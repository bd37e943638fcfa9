// The system allocator grows each thread's heap a page at a time, which slows a large scan.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    skills_audit::run()
}
