#' Support for the true tree, over a grid of simulated data
#'
#' Grows a nested sequence of true trees, simulates sites on them, and samples each posterior with
#' the model fixed at the truth. The chains never see the true tree. A row depends only on the seed
#' and its own cell: not on the rest of the grid, the threads or the `future` plan.
#'
#' @section Clusters:
#' If a `future` plan other than `sequential` is set, the cells are dealt out among `tasks` futures,
#' each on one thread unless `threads` is given. A task whose worker is lost is run again, twice at
#' most. Progress is signalled through 'progressr' whenever that is loaded.
#'
#' @param prior One or more of the priors that [grow_trees()] can grow.
#' @param taxa,sites,rates The numbers of tips `n`, the numbers of sites `k`, and the mutation rates
#'   `mu`. A shorter data set is the start of a longer one.
#' @param replicates The number of data sets in each cell.
#' @param seed Picks the trees and the data. By default it is drawn from R's generator.
#' @param sampler_seed Changes the chains alone.
#' @param model,params The model, by default `"JC2"`, with a value for each parameter.
#' @param coupled Whether sites share their mutations across `n`.
#' @param fresh_trees Whether each replicate has true trees of its own.
#' @param trace A data frame with some of the columns `prior`, `n`, `mu`, `k` and `replicate`. The
#'   cells that match a row of it keep their log-likelihoods.
#' @param shard `"3/40"` runs the third of 40 parts of the grid.
#' @param keep_data A folder for each row's data and true tree.
#' @param out A CSV file for the rows. Until it is written, finished work is kept beside it, and the
#'   same call goes on from there.
#' @param force Whether to replace that file.
#' @param tasks The number of futures. By default four for each worker, and at most 100.
#' @inheritParams sample_trees
#' @return A data frame with a row for each posterior: its cell; the `support` of the true topology
#'   with its Monte Carlo error `mcse`; whether it `converged`; and, for clock trees, the same for
#'   the ranked topology. Its attribute `provenance` has the version, settings and true trees, and
#'   `traces` has any log-likelihoods.
#' @seealso [autoplot.coppice_study()], and `vignette("support-study", "coppice")`.
#' @examples
#' study <- support_study(
#'   prior = "kingman", taxa = c(4, 7), sites = 10^(0:3), rates = 0.1, replicates = 5,
#'   seed = 1, threads = 2
#' )
#' head(study)
#' mean_support(study)
#' @export
support_study <- function(prior = NULL, taxa = NULL, sites = NULL, rates = NULL, replicates = NULL,
                          seed = NULL, sampler_seed = NULL, model = NULL, params = NULL,
                          polytomy_weights = NULL, coupled = NULL, fresh_trees = NULL, trace = NULL,
                          threads = NULL, shard = NULL, keep_data = NULL, out = NULL, force = NULL,
                          tasks = NULL) {
  if (!is.null(shard) && is.null(seed)) abort_input("`shard` needs a `seed` that all shards share.")
  seed <- as_seed(seed)
  spec <- as_spec(mget(setdiff(names(formals(support_study)), c("trace", "tasks"))))
  plan <- core_plan_study(spec)
  plan$traced <- plan$numbers[matches_row(plan$cells, trace)]
  on_futures <- isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
  signal <- if (isNamespaceLoaded("progressr")) progressr::progressor(steps = length(plan$numbers))
  results <- if (on_futures) {
    run_on_futures(spec, plan, tasks, signal)
  } else {
    with_progress_line(
      function(progress) run_cells(spec, plan$numbers, plan$traced, signal, progress)
    )
  }
  if (!all(results$converged)) {
    warn_unconverged(
      sum(!results$converged), " of ", nrow(results), " posteriors have not converged."
    )
  }
  structure(
    cbind(plan$cells, results[names(results) != "traces"], row.names = NULL),
    class = c("coppice_study", "data.frame"),
    provenance = plan$provenance, traces = trace_table(plan$cells, results$traces)
  )
}

matches_row <- function(cells, rows) {
  if (is.null(rows)) {
    return(FALSE)
  }
  if (!is.data.frame(rows) || ncol(rows) == 0 || !all(names(rows) %in% names(cells))) {
    abort_input("`trace` must be a data frame with columns among ", toString(names(cells)), ".")
  }
  cells$row <- seq_len(nrow(cells))
  cells$row %in% merge(cells, rows)$row
}

trace_table <- function(cells, traces) {
  do.call(rbind, lapply(which(lengths(traces) > 0), function(row) {
    runs <- traces[[row]]
    data.frame(
      cells[row, ], run = rep(seq_along(runs), lengths(runs)), draw = sequence(lengths(runs)),
      log_likelihood = unlist(runs), row.names = NULL
    )
  }))
}

# `signal` is NULL or a progressor with a step for each cell; `show` is NULL or a progress line.
run_cells <- function(spec, numbers, traced, signal, show = NULL) {
  signalled <- 0
  progress <- function(done, status) {
    if (!is.null(show)) show(done, status)
    finished <- floor(done * length(numbers))
    if (!is.null(signal) && finished > signalled) signal(amount = finished - signalled)
    signalled <<- max(signalled, finished)
  }
  results <- core_run_study(spec, numbers, intersect(traced, numbers), progress)
  show <- NULL
  progress(1, "")
  results
}

#' Mean support, and where it reaches a level
#'
#' @param study A data frame from [support_study()], or one read from a study's CSV file.
#' @param level The mean support to reach.
#' @return `mean_support()` returns a row for each cell with the mean `support` over its replicates,
#'   and its standard error `se`. `support_threshold()` returns a row for each curve of mean support
#'   against `k`, which first reaches `level` between `lower` and `upper`. `lower` is 0 if it starts
#'   there, and `upper` is `Inf` if it never does.
#' @examples
#' study <- support_study("uniform", 5, 10^(0:4), 0.1, replicates = 5, seed = 1, threads = 2)
#' support_threshold(study)
#' @export
mean_support <- function(study) {
  by_group(check_study(study), c("prior", "n", "mu", "k"), function(cell) {
    list(support = mean(cell$support), se = stats::sd(cell$support) / sqrt(nrow(cell)))
  })
}

#' @rdname mean_support
#' @export
support_threshold <- function(study, level = 0.5) {
  check_number(level, "level", 0, 1)
  by_group(mean_support(study), c("prior", "n", "mu"), function(curve) {
    first <- match(TRUE, c(curve$support >= level, TRUE))
    list(lower = c(0, curve$k)[first], upper = c(curve$k, Inf)[first])
  })
}

check_study <- function(study) {
  columns <- c("prior", "n", "mu", "k", "support")
  if (!is.data.frame(study) || nrow(study) == 0 || !all(columns %in% names(study))) {
    abort_input("`study` must be a data frame with rows, and the columns ", toString(columns), ".")
  }
  for (name in columns[-1]) {
    if (!is.numeric(study[[name]])) abort_input("`study$", name, "` must be numeric.")
  }
  as.data.frame(study)
}

# A row for each distinct value of the key columns, in order, with the fields of summarise(rows).
by_group <- function(table, keys, summarise) {
  groups <- split(table, table[keys], drop = TRUE, lex.order = TRUE)
  rows <- lapply(unname(groups), function(rows) data.frame(rows[1, keys], summarise(rows)))
  `rownames<-`(do.call(rbind, rows), NULL)
}
