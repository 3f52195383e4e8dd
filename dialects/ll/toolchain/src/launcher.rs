//! `phiral cc`: runs the driver's jobs in its place, with the passes inside each that makes code.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use phiral_toolchain::Launch;

use crate::compile::{Compile, NO_OPTNONE};
use crate::driver::{Driver, Job, Plan};
use crate::incremental::{Incremental, Slots};
use crate::process::{self, cannot, say};
use crate::signals;
use crate::tools::Tools;

/// Why a job made nothing.
enum Stop {
    /// It has said why, and this is to be our status.
    Reported(ExitCode),
    Error(String),
}

impl From<String> for Stop {
    fn from(cause: String) -> Self {
        Self::Error(cause)
    }
}

fn conclude(status: ExitStatus) -> Result<(), Stop> {
    signals::adopt(status);
    if status.success() { Ok(()) } else { Err(Stop::Reported(process::exit_code(status))) }
}

pub(crate) fn launch(launch: &Launch<'_>, tools: &Tools) -> Result<ExitCode, String> {
    let slots = launch.incremental.map(|it| Slots::new(it.jobs)).transpose()?;
    let temporary = std::path::absolute(std::env::temp_dir()).unwrap_or_default();
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let scratch = builder.prefix("phiral-cc-").tempdir_in(&temporary);
    let scratch = scratch.map_err(|error| cannot("write in", &temporary, &error))?;
    signals::watch(scratch.path().to_owned())
        .map_err(|error| format!("cannot handle signals: {error}"))?;

    let driver = Driver { compiler: launch.compiler, arguments: launch.arguments };
    let ended = driver.plan(scratch.path()).and_then(|plan| {
        let has_work = launch.passes.is_some() || launch.incremental.is_some();
        let makes_code =
            (0..plan.jobs.len()).any(|index| compile_to_cut(&plan.jobs, index).is_some());
        if !has_work || !makes_code || driver.is_dry_run() {
            return Ok(None);
        }
        let (scratch, slots) = (scratch.path(), slots.as_ref());
        Launcher { launch, tools, plan: &plan, scratch, slots }.run(&driver).map(Some)
    });
    drop(scratch);
    signals::end_if_signalled();
    ended?.map_or_else(|| process::become_program(&mut driver.command()), Ok)
}

/// The job at `index`, if the passes belong in it. When `-save-temps` or `-fembed-bitcode` hands IR
/// from one job to the next, that is the one which optimises.
fn compile_to_cut(jobs: &[Job], index: usize) -> Option<Compile<'_>> {
    let compile = Compile::of(&jobs[index])?;
    let optimizes = |it: &Compile<'_>| it.flag("-disable-llvm-passes").is_none();
    let (mut earlier, mut later) = (
        jobs[..index].iter().filter_map(Compile::of),
        jobs[index + 1..].iter().filter_map(Compile::of),
    );
    let is_done = compile.reads_ir()
        && earlier.rfind(|it| it.output == compile.source).is_some_and(|it| optimizes(&it));
    let is_left =
        compile.emits_ir() && !optimizes(&compile) && later.any(|it| it.source == compile.output);
    // A back end of ThinLTO reads IR that has been through the passes, and must find it unchanged.
    (!is_done && !is_left && compile.flag("-fthinlto-index=").is_none()).then_some(compile)
}

struct Launcher<'a> {
    launch: &'a Launch<'a>,
    tools: &'a Tools,
    plan: &'a Plan,
    scratch: &'a Path,
    slots: Option<&'a Slots>,
}

impl Launcher<'_> {
    /// As the driver does, goes on after a failure with the jobs that do not need its output.
    fn run(&self, driver: &Driver<'_>) -> Result<ExitCode, String> {
        let plan = self.plan;
        say(if plan.jobs.iter().any(|job| job.has("-v")) {
            &plan.transcript
        } else {
            &plan.messages
        });
        if !plan.status.success() {
            return Ok(process::exit_code(plan.status));
        }
        driver.write_compilation_database(self.scratch)?;
        let (mut status, mut missing) = (None, Vec::<&OsString>::new());
        for (index, job) in plan.jobs.iter().enumerate() {
            let output = job.value_of("-o").filter(|&it| it != "-");
            if missing.iter().any(|&file| job.has(file)) {
                missing.extend(output);
                continue;
            }
            let ended = match compile_to_cut(&plan.jobs, index) {
                Some(compile) => self.compile(job, &compile),
                None if self.launch.passes.is_some() && Compile::of(job).is_some() => {
                    let mut job = job.clone();
                    job.arguments.push(NO_OPTNONE.into());
                    self.run_job(&job, None)
                }
                None => self.run_job(job, None),
            };
            let Err(stop) = ended else { continue };
            // An old output must not pass for the new one.
            if let Some(output) = output.filter(|it| process::is_plain_file(it.as_ref())) {
                let _ = std::fs::remove_file(output);
            }
            missing.extend(output);
            match stop {
                Stop::Reported(code) if signals::has_arrived() => return Ok(code),
                Stop::Reported(code) => _ = status.get_or_insert(code),
                Stop::Error(cause) => return Err(cause),
            }
        }
        Ok(status.unwrap_or(ExitCode::SUCCESS))
    }

    fn command(&self, job: &Job, input: Option<&Path>) -> Result<Command, String> {
        let mut command = job.command(self.scratch)?;
        if let Some(input) = input {
            command.stdin(File::open(input).map_err(|error| cannot("read", input, &error))?);
        }
        Ok(command)
    }

    fn run_job(&self, job: &Job, input: Option<&Path>) -> Result<(), Stop> {
        let status = process::run(&mut self.command(job, input)?)?;
        self.tell_of_failure(job, status);
        conclude(status)
    }

    /// Adds the line that the driver adds after a program other than clang fails.
    fn tell_of_failure(&self, job: &Job, status: ExitStatus) {
        let Some(code) =
            status.code().filter(|&it| it != 0 && !job.has("-cc1") && !job.has("-cc1as"))
        else {
            return;
        };
        let is_assembler = job.program.as_encoded_bytes().ends_with(b"as");
        let tool = if is_assembler { "assembler" } else { "linker" };
        let driver = Path::new(self.launch.compiler).file_name().unwrap_or_default().display();
        say(format!(
            "{driver}: error: {tool} command failed with exit code {code} (use -v to see invocation)\n"
        ));
    }

    fn compile(&self, job: &Job, compile: &Compile<'_>) -> Result<(), Stop> {
        let (launch, tools, scratch) = (self.launch, self.tools, self.scratch);
        tools.prefer_beside(compile.program.as_ref());
        let version = self.plan.version.as_deref().unwrap_or_default();
        let incremental = launch.incremental.zip(self.slots).map(|(settings, slots)| Incremental {
            launch,
            settings,
            slots,
            tools,
            scratch,
            version,
            compile,
        });
        let incremental = incremental.filter(Incremental::suits_the_job);
        if incremental.is_none() && launch.passes.is_none() {
            return self.run_job(job, None);
        }
        let ir = scratch.join("module.ll");
        let _ = std::fs::remove_file(&ir);
        self.run_job(&compile.front_end(&ir, launch.passes.is_some()), None)?;
        if let Some(passes) = launch.passes {
            let after = passes(&compile.source.to_string_lossy(), process::read(&ir)?);
            process::write(&ir, &after.ok_or(Stop::Reported(ExitCode::FAILURE))?)?;
        }
        let mut flags = compile.back_flags();
        let ir = match launch.replaces_optimizer {
            true => self.switch_optimizer_off(compile, &mut flags, ir)?,
            false => ir,
        };
        match incremental {
            Some(incremental) if incremental.compile(&flags, &ir)? => Ok(()),
            _ => self.compile_whole(compile, flags, &ir),
        }
    }

    fn compile_whole(
        &self,
        compile: &Compile<'_>,
        mut flags: Vec<OsString>,
        ir: &Path,
    ) -> Result<(), Stop> {
        let input = self.disguise(ir, compile.source, &mut flags)?;
        let mut back_end =
            self.command(&compile.back_end(flags, input, compile.output), Some(ir))?;
        let mut ended = process::hear(&mut back_end)?;
        // From IR, clang cannot point at the source of an error such as one in inline assembly. If
        // it fails on the source too, it says it better.
        if ended.status.code().is_some_and(|code| code != 0) && input == compile.source {
            let job = compile.without_warnings(&self.scratch.join("alone"));
            let alone = process::hear(self.command(&job, None)?.stdin(Stdio::null()))?;
            if !alone.status.success() {
                ended = alone;
            }
        }
        say(ended.stderr);
        conclude(ended.status)
    }

    /// Leaves `flags` without optimising passes, but with the code generator's level. Gives the IR
    /// that they are for.
    fn switch_optimizer_off(
        &self,
        compile: &Compile<'_>,
        flags: &mut Vec<OsString>,
        ir: PathBuf,
    ) -> Result<PathBuf, Stop> {
        if compile.emits_ir() {
            flags.push("-O0".into());
            return Ok(ir);
        }
        let (lowered, mut own_flags) = (self.scratch.join("lowered.ll"), flags.clone());
        let input = self.disguise(&ir, compile.source, &mut own_flags)?;
        self.run_job(&compile.required_passes(&own_flags, input, &lowered), Some(&ir))?;
        flags.push("-disable-llvm-passes".into());
        Ok(lowered)
    }

    /// The name by which clang is to read `ir`. It names the module after its input, and sanitizers
    /// report that name, so an overlay puts the IR in the place of a source that is a file.
    fn disguise<'a>(
        &self,
        ir: &Path,
        source: &'a OsStr,
        flags: &mut Vec<OsString>,
    ) -> Result<&'a OsStr, String> {
        let has_other_folder = flags.iter().any(|it| it == "-working-directory");
        let place = std::path::absolute(source).unwrap_or_default();
        let paths =
            place.to_str().zip(ir.to_str()).filter(|_| place.is_file() && !has_other_folder);
        let Some((place, ir)) = paths.filter(|_| source != "-") else { return Ok("-".as_ref()) };
        let roots = [serde_json::json!({ "type": "file", "name": place, "external-contents": ir })];
        let overlay =
            serde_json::json!({ "version": 0, "use-external-names": false, "roots": roots });
        let file = self.scratch.join("overlay.json");
        process::write(&file, overlay.to_string().as_bytes())?;
        flags.extend(["-ivfsoverlay".into(), file.into()]);
        Ok(source)
    }
}
