skip_if_not_installed("phangorn")

random_letters <- function(tree, letters, sites = 60) {
  cells <- sample(letters, ape::Ntip(tree) * sites, replace = TRUE)
  matrix(cells, ape::Ntip(tree), dimnames = list(sample(tree$tip.label), NULL))
}

test_that("tree_loglik equals phangorn::pml on random DNA, trees and models", {
  withr::local_seed(1)
  for (case in 1:25) {
    tree <- ape::rtree(sample(3:40, 1), rooted = case %% 2 == 0)
    if (case %% 5 == 0) tree <- ape::di2multi(tree, 0.2)
    cells <- random_letters(
      tree, c(rep(c("a", "c", "g", "t"), 6), "-", "?", strsplit("nrywskmbdhv", "")[[1]])
    )
    rates <- round(stats::runif(5, 0.2, 4), 2)
    bases <- as.vector(stats::rmultinom(1, 80, rep(1, 4)) + 5) / 100
    model <- sprintf(
      "GTR{%s}+F{%s}+G4{0.7}", paste(rates, collapse = ","), paste(bases, collapse = ",")
    )
    data <- phangorn::phyDat(cells)
    expected <- phangorn::pml(tree, data, bf = bases, Q = c(rates, 1), k = 4, shape = 0.7)$logLik
    for (form in list(data, cells, ape::as.DNAbin(cells), as.list(ape::as.DNAbin(cells)))) {
      expect_equal(tree_loglik(tree, form, model), expected, tolerance = 1e-9)
    }
  }
})

test_that("protein is read from AAbin and phyDat", {
  withr::local_seed(2)
  tree <- ape::rtree(7)
  cells <- random_letters(tree, strsplit("ARNDCQEGHILKMFPSTWYVBZX-", "")[[1]])
  data <- phangorn::phyDat(cells, type = "AA")
  expected <- phangorn::pml(tree, data, model = "WAG")$logLik
  expect_equal(tree_loglik(tree, data, "WAG"), expected, tolerance = 1e-5)
  expect_equal(tree_loglik(tree, ape::as.AAbin(cells), "WAG"), tree_loglik(tree, data, "WAG"))
})

test_that("a phyDat keeps its levels, contrasts and weights", {
  withr::local_seed(3)
  tree <- ape::rtree(6)
  contrast <- rbind(diag(3), c(1, 1, 0), 1)
  dimnames(contrast) <- list(c("red", "green", "blue", "warm", "?"), c("red", "green", "blue"))
  data <- phangorn::phyDat(random_letters(tree, rownames(contrast)), "USER", contrast = contrast)
  expect_equal(tree_loglik(tree, data, "MK{3}"), phangorn::pml(tree, data)$logLik)
  attr(data, "weight") <- sample(c(0, 0.5, 3), attr(data, "nr"), replace = TRUE)
  expect_equal(tree_loglik(tree, data, "MK{3}"), phangorn::pml(tree, data)$logLik)
})

test_that("site numbers are those of the alignment, not of its patterns", {
  tree <- ape::rtree(8, tip.label = rownames(mice), br = 0.01)
  expect_equal(
    tree_loglik(tree, phangorn::as.phyDat(mice), "JC", exclude = 1:400),
    tree_loglik(tree, mice[, -(1:400)], "JC")
  )
})

test_that("a rate matrix is read by rows, with its root", {
  q <- rbind(c(-1, 1, 0), c(0, -2, 2), c(0.5, 0, -0.5))
  root <- c(0.6, 0.3, 0.1)
  tree <- ape::read.tree(text = "(a:0.3,b:0.8);")
  modes <- eigen(q)
  moves <- function(t) Re(modes$vectors %*% diag(exp(modes$values * t)) %*% solve(modes$vectors))
  expected <- log(sum(root * moves(0.3)[, 2] * moves(0.8)[, 3]))
  expect_equal(tree_loglik(tree, rbind(a = 1, b = 2), rate_model(q, root)), expected)
})

test_that("genes add up, each under its own model", {
  tree <- ape::rtree(8, tip.label = rownames(mice), br = 0.01)
  genes <- list(first = mice[, 1:300], second = mice[8:1, 301:965])
  expected <- tree_loglik(tree, genes$first, "JC") + tree_loglik(tree, genes$second, "K80{5}")
  models <- c(first = "JC", second = "K80{5}")
  expect_equal(tree_loglik(tree, genes, models), expected)
  parts <- list(first = 1:300, second = 301:965)
  expect_equal(tree_loglik(tree, mice, models, partitions = parts), expected)
})

test_that("log_evidence of two taxa equals the integral over their distance", {
  pair <- mice[1:2, ]
  loglik <- function(length) {
    tree_loglik(ape::rtree(2, tip.label = rownames(pair), br = length / 2), pair, "JC")
  }
  density <- Vectorize(
    function(length) exp(loglik(length) - loglik(0.02)) * stats::dexp(length, 10)
  )
  expected <- log(stats::integrate(density, 0, 0.2)$value) + loglik(0.02)
  table <- log_evidence(
    pair, c("JC", "K80{20}"),
    params = list(branch = "exp(10)"), seed = 1, threads = 2
  )
  expect_lt(abs(table$log_evidence[1] - expected), 0.08)
  expect_equal(table$log_bayes_factor, table$log_evidence - max(table$log_evidence))
  expect_equal(sum(table$probability), 1)
})
