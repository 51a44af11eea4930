#' Sample the posterior distribution of trees
#'
#' Chooses its own warm-up and thinning, runs independent chains, and stops when they agree and
#' every parameter and uncertain split has `ess` effective draws. Each argument is the option of the
#' same name of `coppice run`, and the same seed gives the same trees there. `NULL` means the
#' default, which `dry_run = TRUE` shows.
#'
#' @param data A `DNAbin`, `AAbin` or `phyDat`; a matrix of taxa by sites; or the path of a FASTA,
#'   PHYLIP, NEXUS or Clustal file. A named list of those gives each gene a part of its own. The
#'   user-defined levels of a `phyDat` are states 0, 1, 2, ... of morphological characters. A data
#'   frame has its taxa in rows if those are named, and otherwise in columns.
#' @param model A model as in IQ-TREE, such as `"HKY+G4"`, in which braces fix values (`"HKY{2}"`);
#'   or a rate matrix (see [rate_model()]). Name one for each part, as in
#'   `c(coi = "GTR+G4", its = "JC")`. The default is `GTR+G4` for DNA, `LG+G4` for protein and
#'   `MK+ASC+G4` otherwise.
#' @param prior The tree prior: `"uniform"`, `"rooted-uniform"`, `"polytomy"`, `"kingman"`,
#'   `"coalescent"`, `"growth"`, `"skyline"`, `"yule"` or `"birth-death"`. The default is `uniform`;
#'   `coalescent` with tip dates; `birth-death` with calibrations alone.
#' @param params A named list. A number fixes a parameter and a distribution is its prior, as in
#'   `list(rate = 0.05, alpha = "exp(1)", coi.kappa = "lognormal(1,1.25)")`.
#' @param ess The effective draws to reach. The default, 625, gives a probability a standard error
#'   of at most 0.02.
#' @param seed A whole number. By default it is drawn from R's generator, so [set.seed()] works.
#' @param runs The number of independent runs, at least 2.
#' @param threads The number of threads, by default all cores. It changes no result.
#' @param max_seconds Stop after this long, converged or not.
#' @param out A folder for checkpoints and results, from which [resume_run()] can go on. By default
#'   nothing is written.
#' @param force Whether to replace an earlier run in that folder.
#' @param dry_run Whether only to describe the data, dates, model and priors as resolved.
#' @param seqtype `"dna"`, `"aa"` or `"morph"`, for a file or matrix whose letters leave it open.
#' @param dots What an undeclared `.` means: `"match"` (the first sequence's state) or `"gap"`.
#' @param ignore_blocks Whether to read a NEXUS file's matrix alone.
#' @param partitions A named list of site numbers; `"codon"`; `"none"`; the name of a partition in
#'   the alignment's file; or the path of a NEXUS or RAxML-style file.
#' @param exclude,ordered Sites to leave out, and characters that change one step at a time: site
#'   numbers, ranges such as `"1-30"`, or the names of charsets.
#' @param delete Taxa, or a taxset, to leave out.
#' @param outgroup Taxa that root the summary trees. Under a rooted prior they constrain the root.
#' @param clade A named list of sets of taxa, for `constrain` and `calibrate`.
#' @param constrain The names of clades to make monophyletic, or a named list of their taxa.
#' @param constraint_tree,start_tree,fixed_topology A `phylo` or a path: a tree whose clades are all
#'   kept, a tree to start from, and a topology to hold fixed.
#' @param prior_only Whether to ignore the sequences, to show the prior.
#' @param polytomy_weights What is equally likely under the `polytomy` prior: all `"topologies"`, or
#'   all `"classes"` of trees with the same number of inner nodes.
#' @param skyline_groups The number of population sizes in a skyline.
#' @param dates Tip dates: a vector named by taxon of decimal years, `Date`s, or strings such as
#'   `"2014-03-15"` and `"2014-03"` (a range, which is sampled); a data frame of names and dates;
#'   the path of such a table; `"names"`, to take them from the ends of the names; or `"none"`.
#' @param date_regex A regular expression whose first group finds the date in each name.
#' @param date_offset Added to each date: 1900 for years since 1900.
#' @param ages Tip ages before the present, in the forms of `dates`.
#' @param calibrate A named list of priors on the age of a clade's crown, a tip or `root`, as in
#'   `list(root = "302+exp(mean=94)")`.
#' @param clock `"strict"` or `"lognormal"`.
#' @return A `coppice_fit`, which holds everything that is needed to summarise or extend it, and can
#'   be kept with [saveRDS()]. A fit that has not converged comes with a warning.
#' @seealso [consensus_tree()], [split_probs()], [tree_draws()], [autoplot.coppice_fit()] and
#'   [check_convergence()] for what to do with a fit.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, model = "HKY", seed = 1, threads = 2)
#' fit
#' plot(consensus_tree(fit, outgroup = "No305"))
#'
#' sample_trees(woodmouse, partitions = "codon", dry_run = TRUE)
#' @export
sample_trees <- function(data, model = NULL, prior = NULL, params = NULL, ess = NULL, seed = NULL,
                         runs = NULL, threads = NULL, max_seconds = NULL, out = NULL, force = NULL,
                         dry_run = FALSE, seqtype = NULL, dots = NULL, ignore_blocks = NULL,
                         partitions = NULL, exclude = NULL, delete = NULL, ordered = NULL,
                         outgroup = NULL, clade = NULL, constrain = NULL, constraint_tree = NULL,
                         start_tree = NULL, fixed_topology = NULL, prior_only = NULL,
                         polytomy_weights = NULL, skyline_groups = NULL, dates = NULL,
                         date_regex = NULL, date_offset = NULL, ages = NULL, calibrate = NULL,
                         clock = NULL) {
  if (missing(data)) abort_input("`data` is missing.")
  seed <- as_seed(seed)
  spec <- as_spec(mget(names(formals(sample_trees))))
  if (check_flag(dry_run, "dry_run")) {
    return(structure(core_describe(spec), class = "coppice_text"))
  }
  run_to_fit(function(progress) core_run(spec, progress))
}

#' Go on with a run
#'
#' `extend_run()` takes a fit further. `resume_run()` goes on with the run in a folder, after an
#' interruption or towards a higher `ess`, and updates the folder.
#'
#' @param fit A fit from [sample_trees()].
#' @param dir The folder given as `out` to [sample_trees()], or written by [write_run()] or by
#'   `coppice run`.
#' @param ess The effective draws to reach. By default, the run's own target.
#' @inheritParams sample_trees
#' @return A new fit.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, model = "JC", ess = 200, seed = 1, threads = 2)
#' check_convergence(extend_run(fit, ess = 2000, threads = 2))
#' @export
extend_run <- function(fit, ess = NULL, max_seconds = NULL, threads = NULL) {
  options <- list(ess = ess, max_seconds = max_seconds, threads = threads)
  run_to_fit(function(progress) core_extend(fit, options, progress))
}

#' @rdname extend_run
#' @export
resume_run <- function(dir, ess = NULL, max_seconds = NULL, threads = NULL) {
  dir <- as_path(dir, "dir")
  options <- list(ess = ess, max_seconds = max_seconds, threads = threads)
  run_to_fit(function(progress) core_resume(dir, options, progress))
}

#' Write and read run folders
#'
#' The folder is the one that `coppice run` writes: trees and logs for FigTree and Tracer, tables of
#' summaries, and a checkpoint.
#'
#' @inheritParams extend_run
#' @param dir The path of a run folder.
#' @param force Whether to replace an earlier run in that folder.
#' @return `write_run()` returns `dir`, invisibly. `read_run()` returns a fit.
#' @examples
#' data(woodmouse, package = "ape")
#' dir <- write_run(sample_trees(woodmouse, model = "JC", seed = 1, threads = 2), tempfile())
#' list.files(dir)
#' read_run(dir)
#' unlink(dir, recursive = TRUE)
#' @export
write_run <- function(fit, dir, force = FALSE) {
  core_write_run(fit, as_path(dir, "dir"), check_flag(force, "force"))
  invisible(dir)
}

#' @rdname write_run
#' @export
read_run <- function(dir) new_fit(core_read_run(as_path(dir, "dir")))

new_fit <- function(fields) {
  fields$verdict$message <- in_r_words(fields$verdict$message)
  class(fields$verdict) <- "coppice_verdict"
  structure(fields, class = "coppice_fit")
}

# `work` takes a progress function.
run_to_fit <- function(work) {
  fields <- with_progress_line(work)
  fit <- new_fit(fields)
  if (!fit$verdict$converged) warn_unconverged(fit$verdict$message)
  fit
}
