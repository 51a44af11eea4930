test_that("a seed fixes the draws, whatever the form of the data and the threads", {
  expected <- tree_draws(quick_fit())
  path <- withr::local_tempfile()
  ape::write.FASTA(mice, path)
  cells <- as.character(mice)
  forms <- list(
    cells, path, read_alignment(path), ape::as.alignment(cells), as.data.frame(cells),
    as.data.frame(t(cells)), apply(cells, 1, paste, collapse = "")
  )
  for (data in forms) {
    expect_identical(tree_draws(quick_fit(data)), expected)
  }
  expect_identical(tree_draws(sample_trees(mice, "JC", ess = 200, seed = 1, threads = 1)), expected)
  expect_false(identical(tree_draws(quick_fit(seed = 2)), expected))
})

test_that("a vector of paths is a list of genes", {
  path <- withr::local_tempfile()
  ape::write.FASTA(mice, path)
  describe <- function(data) sample_trees(data, dry_run = TRUE, seed = 1)$text
  expect_equal(describe(c(a = path, b = path)), describe(list(a = path, b = path)))
})

test_that("set.seed works, and a given seed leaves R's generator alone", {
  draw <- function(seed) withr::with_seed(seed, parameter_draws(quick_fit(seed = NULL)))
  expect_identical(draw(5), draw(5))
  expect_false(identical(draw(5), draw(6)))
  withr::local_seed(1)
  before <- .Random.seed
  quick_fit()
  expect_identical(.Random.seed, before)
})

test_that("a fit survives saveRDS and a run folder, and can then be extended", {
  path <- withr::local_tempfile()
  saveRDS(mice_fit, path)
  longer <- extend_run(readRDS(path), ess = 3000, threads = 2)
  expect_gte(check_convergence(longer)$min_ess, 3000)
  dir <- write_run(mice_fit, withr::local_tempfile())
  expect_identical(tree_draws(read_run(dir)), tree_draws(mice_fit))
  expect_length(ape::read.nexus(file.path(dir, "run1.trees")), mice_fit$draws)
  expect_identical(tree_draws(resume_run(dir, ess = 3000, threads = 2)), tree_draws(longer))
  expect_refused(write_run(mice_fit, dir), "`force`")
})

test_that("nothing is written unless asked", {
  withr::local_dir(withr::local_tempdir())
  ape::write.FASTA(mice, "mice.fasta")
  quick_fit("mice.fasta")
  expect_equal(list.files(all.files = TRUE, no.. = TRUE), "mice.fasta")
})

slow_fit <- function(...) quick_fit(woodmouse, "GTR+I+G4", ess = 5e4, ...)

test_that("a run that is stopped early says so", {
  expect_warning(fit <- slow_fit(max_seconds = 0.1), class = "coppice_unconverged")
  expect_false(check_convergence(fit)$converged)
  expect_output(print(fit), "extend_run")
})

test_that("R can leave a run, and go on afterwards", {
  withr::defer(setTimeLimit())
  expect_error(
    {
      setTimeLimit(elapsed = 0.3, transient = TRUE)
      slow_fit()
    },
    "time limit"
  )
  setTimeLimit()
  expect_true(check_convergence(quick_fit())$converged)
})

test_that("constraints, fixed topologies and deletions take R's values", {
  odd <- rownames(mice)[c(1, 2)]
  expect_equal(c(clade_prob(quick_fit(constrain = list(odd = odd)), odd)), 1)
  tree <- withr::with_seed(1, ape::rtree(8, tip.label = rownames(mice)))
  expect_equal(c(tree_support(quick_fit(fixed_topology = tree), tree)), 1)
  fit <- quick_fit(delete = odd, outgroup = rownames(mice)[3])
  expect_equal(fit$taxa, rownames(mice)[-(1:2)])
  expect_true(ape::is.rooted(consensus_tree(fit)))
  expect_equal(summary(fit)$resolved, ape::unroot(consensus_tree(fit))$Nnode - 1)
})

test_that("awkward names stay as they are", {
  data <- mice[1:5, ]
  rownames(data) <- c("a, b", "it's", "=1+1", "M\u00fcller (1)", "--seed")
  fit <- quick_fit(data, outgroup = "a, b")
  expect_equal(consensus_tree(fit)$tip.label, rownames(data))
  dir <- write_run(fit, withr::local_tempfile())
  expect_equal(read_trees(file.path(dir, "run1.trees"))[[1]]$tip.label, rownames(data))
})

test_that("tip dates come from a vector in any order, and date the tree", {
  table <- node_table(dated_fit, dated_tree)
  expect_equal(table$date[1:10], unname(tip_dates))
  true_age <- max(ape::node.depth.edgelength(dated_tree))
  expect_true(table$age_lower[11] < true_age && true_age < table$age_upper[11])
  describe <- function(dates) {
    sample_trees(dated_sites, dates = dates, dry_run = TRUE, seed = 1)$text
  }
  expect_equal(describe(rev(tip_dates)), describe(tip_dates))
  expect_equal(describe(data.frame(names(tip_dates), tip_dates)), describe(tip_dates))
  days <- stats::setNames(paste0(tip_dates, "-03-09"), names(tip_dates))
  expect_equal(describe(stats::setNames(as.Date(days), names(days))), describe(days))
  expect_refused(describe(tip_dates[-3]), "t3")
  expect_refused(describe(unname(tip_dates)), "`dates`")
})

test_that("a fit describes itself", {
  expect_output(print(summary(mice_fit)), "kappa.*most probable topology.*consensus_tree")
  expect_match(methods_text(mice_fit), "K80")
  expect_output(print(check_alignment(mice)), "965")
  expect_match(format(utils::citation("coppice"), style = "text"), "coppice")
})

test_that("sample_trees has an argument for each option of coppice run", {
  options <- chartr("-", "_", core_run_options())
  expect_setequal(names(formals(sample_trees)), c("data", sub("^param$", "params", options)))
})

test_that("no export masks one of base R, ape, phangorn or ggplot2", {
  skip_if_not_installed("phangorn")
  packages <- c("base", "stats", "utils", "graphics", "methods", "ape", "phangorn", "ggplot2")
  taken <- unlist(lapply(packages, getNamespaceExports))
  expect_length(intersect(getNamespaceExports("coppice"), taken), 0)
})
