/// It reuses memory that has been freed, so large data cause a third fewer page faults.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // After a rest, a virtual machine supplies huge pages so slowly that a large job takes three times as long.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    perceptron::cli::main()
}
