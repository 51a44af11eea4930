test_that("simulated sites are the phyDat that phangorn would make", {
  skip_if_not_installed("phangorn")
  tree <- simulate_tree(6, "kingman", seed = 1)
  for (case in list(c("HKY{2}", "DNA"), c("LG", "AA"))) {
    sites <- simulate_sites(tree, 300, case[1], seed = 1)
    expected <- phangorn::phyDat(as.character(sites), case[2])
    for (name in c("weight", "index", "nr", "nc", "levels", "allLevels", "type")) {
      expect_equal(attr(sites, name), attr(expected, name), info = name)
    }
    expect_equal(attr(sites, "contrast"), attr(expected, "contrast"), ignore_attr = TRUE)
  }
  sites <- simulate_sites(tree, 300, "JC2", seed = 1)
  expect_equal(tree_loglik(tree, sites, "JC2"), phangorn::pml(tree, sites)$logLik)
})

test_that("two leaves differ as often as the model says", {
  skip_if_not_installed("phangorn")
  tree <- ape::read.tree(text = "(a:1,b:2);")
  sites <- as.character(simulate_sites(tree, 1e5, "JC2", list(rate = 0.1), seed = 1))
  expect_lt(abs(mean(sites["a", ] != sites["b", ]) - (1 - exp(-0.6)) / 2), 0.005)
})

test_that("grown trees are nested", {
  for (prior in c("kingman", "uniform")) {
    trees <- grow_trees(4:9, prior, seed = 1)
    for (i in 1:5) {
      expect_valid_phylo(trees[[i]])
      smaller <- ape::drop.tip(trees[[i + 1]], paste0("t", i + 4))
      expect_equal(c(tree_support(c(trees[[i]], trees[[i]]), smaller)), 1)
    }
    expect_equal(ape::is.rooted(trees[[6]]), prior == "kingman")
  }
  expect_true(ape::is.ultrametric(simulate_tree(20, "kingman", seed = 1)))
  coupled <- attr(grow_trees(4:5, "uniform", seed = 1, sites = 10, model = "JC"), "sites")
  expect_equal(lengths(coupled), c(n4 = 4, n5 = 5))
})

test_that("files are read as ape reads them", {
  withr::local_seed(1)
  path <- withr::local_tempfile()
  trees <- ape::rmtree(70, 12)
  trees[[1]]$node.label <- paste0("node", 1:11)
  ape::write.tree(trees, path)
  read <- read_trees(path)
  expected <- ape::read.tree(path)
  for (i in 1:70) expect_true(all.equal(read[[i]], expected[[i]]))
  expect_equal(read[[1]]$node.label, expected[[1]]$node.label)
  expect_length(read_trees(path, burnin = 0.1), 63)
  skip_if_not_installed("phangorn")
  ape::write.FASTA(woodmouse, path)
  expect_equal(
    sub("?", "n", as.character(read_alignment(path)), fixed = TRUE), as.character(woodmouse)
  )
})

test_that("a short inner edge needs more sites than a long one", {
  needed <- function(inner) {
    tree <- ape::read.tree(text = sprintf("((a:0.1,b:0.1):%g,c:0.1,d:0.1);", inner))
    sites_needed(tree, "K80{4}", support = 0.9, replicates = 30, seed = 1, threads = 2)
  }
  expect_gt(needed(0.01)$lower, needed(0.1)$upper)
})
