# A study's cells on the user's future plan.

run_on_futures <- function(spec, plan, tasks, signal) {
  if (is.null(tasks)) tasks <- min(4 * future::nbrOfWorkers(), 100)
  tasks <- min(check_number(tasks, "tasks", 1, whole = TRUE), length(plan$numbers))
  out <- absolute(spec$options[["out"]])
  # The core takes up the rows of an earlier file of this study, and refuses any other.
  if (!is.null(out) && file.exists(out) && !isTRUE(spec$options[["force"]])) {
    return(run_cells(spec, plan$numbers, plan$traced, signal))
  }
  task_files <- if (!is.null(out)) sprintf("%s.task-%d-of-%d", out, seq_len(tasks), tasks)
  spec$options$threads <- c(spec$options[["threads"]], 1)[1]
  spec$options$keep_data <- absolute(spec$options[["keep_data"]])

  # Cells are dealt in turn, so that each task has its share of the slow ones.
  hands <- split(plan$numbers, rep_len(seq_len(tasks), length(plan$numbers)))
  results <- run_tasks(lapply(seq_len(tasks), function(task) {
    spec$options$out <- task_files[task]
    list(spec = spec, numbers = hands[[task]], traced = plan$traced, signal = signal)
  }))
  results <- do.call(rbind, results)[order(unlist(hands)), ]
  if (!is.null(out)) {
    writeLines(core_study_text(spec, plan$numbers, results), out, sep = "", useBytes = TRUE)
    unlink(task_files)
  }
  results
}

# Workers may start in another folder.
absolute <- function(path) {
  if (!is.null(path)) file.path(normalizePath(dirname(path), mustWork = FALSE), basename(path))
}

# Calls run_cells() on each list of arguments, again where a worker was lost.
run_tasks <- function(jobs, attempts = 3) {
  values <- vector("list", length(jobs))
  pending <- seq_along(jobs)
  for (attempt in seq_len(attempts)) {
    futures <- lapply(jobs[pending], function(job) {
      future::future(
        do.call(run_cells, job),
        globals = list(run_cells = run_cells, job = job), packages = "coppice"
      )
    })
    values[pending] <- lapply(futures, function(future) {
      tryCatch(future::value(future), FutureError = identity)
    })
    pending <- which(vapply(values, inherits, NA, "FutureError"))
    if (length(pending) == 0) {
      return(values)
    }
  }
  stop(values[[pending[1]]])
}
