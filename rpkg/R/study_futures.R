# A study's cells on the user's future plan.

run_on_futures <- function(spec, plan, tasks, signal) {
  if (is.null(tasks)) tasks <- min(4 * future::nbrOfWorkers(), 100)
  tasks <- min(check_number(tasks, "tasks", 1, whole = TRUE), length(plan$numbers))
  out <- spec$options[["out"]]
  saved <- NULL
  if (!is.null(out)) {
    if (file.exists(out) && !isTRUE(spec$options[["force"]])) {
      abort_input("`out`: ", out, " exists. Choose another name, or give `force = TRUE`.")
    }
    if (file.access(dirname(out), 2) != 0) abort_input("`out`: cannot write in ", dirname(out), ".")
    saved <- sprintf("%s.task-%d-of-%d", absolute(out), seq_len(tasks), tasks)
  }
  task_spec <- spec
  task_spec$options[c("out", "force")] <- NULL
  task_spec$options$threads <- c(spec$options[["threads"]], 1)[1]
  task_spec$options$keep_data <- absolute(spec$options[["keep_data"]])

  # Cells are dealt in turn, so that each task has its share of the slow ones.
  hands <- split(plan$numbers, rep_len(seq_len(tasks), length(plan$numbers)))
  results <- future_values(lapply(seq_len(tasks), function(task) {
    list(
      spec = task_spec, numbers = hands[[task]], traced = plan$traced, signal = signal,
      saved = saved[task], provenance = plan$provenance
    )
  }))
  results <- do.call(rbind, results)[order(unlist(hands)), ]
  if (!is.null(out)) {
    writeLines(core_study_text(spec, plan$numbers, results), out, sep = "", useBytes = TRUE)
    unlink(saved)
  }
  results
}

# Workers may start in another folder.
absolute <- function(path) {
  if (!is.null(path)) file.path(normalizePath(dirname(path), mustWork = FALSE), basename(path))
}

# Calls run_task() on each list of arguments, again where a worker was lost.
future_values <- function(jobs, attempts = 3) {
  values <- vector("list", length(jobs))
  pending <- seq_along(jobs)
  for (attempt in seq_len(attempts)) {
    futures <- lapply(jobs[pending], function(job) {
      future::future(
        do.call(run_task, job),
        globals = list(run_task = run_task, job = job), packages = "coppice"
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

# `saved` is NULL, or a file that keeps the task's results until the whole study is written.
run_task <- function(spec, numbers, traced, signal, saved, provenance) {
  key <- list(provenance, numbers, traced, spec$options[["keep_data"]])
  if (!is.null(saved) && file.exists(saved)) {
    earlier <- tryCatch(readRDS(saved), error = function(cut_short) NULL)
    if (identical(earlier$key, key)) {
      return(earlier$results)
    }
  }
  results <- run_cells(spec, numbers, traced, signal)
  if (!is.null(saved)) saveRDS(list(key = key, results = results), saved)
  results
}
