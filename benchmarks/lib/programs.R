built <- function(path) file.path(getOption("benchmarks.root"), path)

new_folder <- function() {
  folder <- tempfile()
  dir.create(folder)
  folder
}

need_peer <- function(program, package) {
  if (!nzchar(Sys.which(program))) refuse(program, " is missing. Install Debian's ", package, ".")
}

# Runs a program in `folder`, and gives its cpu and elapsed seconds, peak megabytes, status and
# standard output.
run_timed <- function(program, words, folder, allowed = 0, env = character()) {
  before <- setwd(folder)
  on.exit(setwd(before))
  unlink("timing")
  system2(built("benchmarks/stopwatch"), shQuote(c("timing", program, words)),
    stdout = "stdout", stderr = "stderr", stdin = "/dev/null", env = env
  )
  numbers <- if (file.exists("timing")) scan("timing", quiet = TRUE) else rep(NA, 4)
  output <- readLines("stdout", warn = FALSE)
  if (!numbers[4] %in% allowed) {
    last <- c(utils::tail(output, 15), utils::tail(readLines("stderr", warn = FALSE), 15))
    stop(paste(c(paste(c(program, words, "failed:"), collapse = " "), last), collapse = "\n"))
  }
  list(
    cpu = numbers[1], elapsed = numbers[2], megabytes = numbers[3], status = numbers[4],
    output = output
  )
}

# Status 3, unconverged, is a result and not a failure.
run_coppice <- function(words, folder) {
  run_timed(built("core/cli/coppice"), words, folder, allowed = c(0, 3))
}

# One whole run on one thread. `measure` gets its folder, and returns a list of more results.
sample_with_coppice <- function(words, seed, measure) {
  folder <- new_folder()
  on.exit(unlink(folder, recursive = TRUE))
  run <- run_coppice(c("run", words, "--seed", seed, "--threads", 1, "--out", "run"), folder)
  summary <- utils::read.delim(file.path(folder, "run/summary.tsv"), comment.char = "#")
  claimed <- as.numeric(summary$value[summary$name == "min_ess"])
  c(
    list(cpu = run$cpu, converged = run$status == 0, claimed = claimed),
    measure(file.path(folder, "run"))
  )
}

# A peer's result, from the folder `keep` if an earlier call with the same `inputs` left it there.
remembered <- function(keep, inputs, compute) {
  if (is.null(keep)) {
    return(compute())
  }
  path <- file.path(keep, paste0(digest::digest(unname(as.character(inputs))), ".rds"))
  if (file.exists(path)) {
    options(benchmarks.reused = TRUE)
    return(readRDS(path))
  }
  result <- compute()
  dir.create(keep, showWarnings = FALSE, recursive = TRUE)
  saveRDS(result, paste0(path, ".part"))
  file.rename(paste0(path, ".part"), path)
  result
}

warn_if_reused <- function() {
  if (isTRUE(getOption("benchmarks.reused"))) {
    cat("Some of the peer's results were kept from earlier, when the machine's speed may have",
      "differed. Publish only ratios from one run of both programs.\n",
      fill = 100
    )
  }
}
