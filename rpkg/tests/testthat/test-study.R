study <- small_study(threads = 2)
rows <- function(table) `rownames<-`(data.frame(as.list(table)), NULL)

test_that("support starts at the prior's and rises", {
  expect_equal(nrow(study), 18)
  expect_true(all(study$converged & study$mcse > 0 & study$ranked_support <= study$support))
  means <- mean_support(study)
  expect_equal(means$support[1], mean(study$support[study$n == 4 & study$k == 1]))
  expect_lt(means$support[1], 0.25)
  expect_gt(means$support[3], 0.6)
})

test_that("a row depends only on the seed and its cell", {
  expect_identical(
    rows(small_study(taxa = 5, sites = 100, threads = 1)),
    rows(study[study$n == 5 & study$k == 100, ])
  )
  shards <- rbind(
    rows(small_study(shard = "1/2", threads = 2)), rows(small_study(shard = "2/2", threads = 2))
  )
  expect_identical(rows(shards[order(shards$n, shards$k, shards$replicate), ]), rows(study))
})

test_that("thresholds bracket the first crossing", {
  curves <- data.frame(
    prior = "uniform", n = rep(4:6, each = 3), mu = 1, k = c(1, 10, 100),
    support = c(0.6, 0.4, 0.9, 0.1, 0.4, 0.5, 0, 0.1, 0.2)
  )
  expect_equal(support_threshold(curves)$lower, c(0, 10, 100))
  expect_equal(support_threshold(curves)$upper, c(1, 100, Inf))
})

test_that("a future plan gives the same rows, traces and file", {
  skip_if_not_installed("future")
  files <- c(withr::local_tempfile(), withr::local_tempfile())
  trace <- data.frame(n = 5, k = 100, replicate = 2)
  expected <- small_study(out = files[1], trace = trace, threads = 2)
  expect_equal(unique(attr(expected, "traces")[names(trace)]), trace)
  before <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(before))
  expect_identical(small_study(out = files[2], trace = trace), expected)
  expect_identical(readLines(files[2]), readLines(files[1]))
  expect_refused(small_study(out = files[2], seed = 2), "force")
})

test_that("progressr hears of every cell", {
  skip_if_not_installed("progressr")
  withr::local_options(progressr.enable = TRUE)
  heard <- 0
  withCallingHandlers(small_study(threads = 2), progression = function(signal) {
    if (signal$type == "update") heard <<- heard + signal$amount
  })
  expect_equal(heard, 18)
})
