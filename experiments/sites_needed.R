# The number of sites at which a true tree reaches support 0.5, against its number of leaves.
# Each replicate is a nested sequence of true trees, with one stream of sites on each. The mean over
# trees is infinite, as a branch can be arbitrarily short, so the figure shows medians.

taxa <- c(4, 6, 8, 11, 16, 23, 32, 45, 64)
# At a low rate few sites change twice, so there are few patterns and 64 leaves are quick.
mu <- 0.002
level <- 0.5
ladder <- c(c(1, 3) %o% 10^(0:6))
trees <- replicates_or(21)
# These order statistics hold the median with a probability of at least 95%, given 6 trees or more.
ranks <- c(max(qbinom(0.025, trees, 0.5), 1), min(trees + 1 - qbinom(0.025, trees, 0.5), trees))

# In a study of one cell, a shard is a replicate.
study_row <- function(prior, n, rung, replicate) {
  as.data.frame(support_study(
    prior, n, ladder[rung], mu,
    replicates = trees, fresh_trees = TRUE, shard = paste0(replicate, "/", trees), threads = 1,
    seed = settings$seed, sampler_seed = settings$sampler_seed, keep_data = settings$keep_data
  ))
}

# Steps along the ladder until the support crosses the level, and interpolates in log k.
search_sites <- function(prior, n, replicate, rung) {
  rows <- study_row(prior, n, rung, replicate)
  step <- if (rows$support < level) 1 else -1
  crossed <- FALSE
  while (!crossed && (rung + step) %in% seq_along(ladder)) {
    rung <- rung + step
    rows <- rbind(study_row(prior, n, rung, replicate), rows)
    crossed <- (rows$support[1] < level) != (step == 1)
  }
  k <- if (crossed) exp(approx(rows$support[1:2], log(rows$k[1:2]), level)$y) else ladder[rung]
  data.frame(
    prior, n, mu, replicate, k, censored = !crossed && step == 1, converged = all(rows$converged)
  )
}

# The trees are nested, so the search for each starts just above where the last one ended.
search_sequence <- function(prior, replicate) {
  found <- NULL
  k <- 100
  for (n in taxa) {
    found <- rbind(found, search_sites(prior, n, replicate, match(TRUE, ladder >= k)))
    k <- found$k[nrow(found)]
  }
  found
}

search_all <- function() {
  before <- options(coppice.progress = FALSE)
  on.exit(options(before))
  jobs <- expand.grid(
    replicate = seq_len(trees), prior = c("kingman", "uniform"), stringsAsFactors = FALSE
  )
  search_job <- function(job) {
    on.exit(message("Sequence of trees ", job, " of ", nrow(jobs)))
    remember(paste0("sequence-", job), search_sequence(jobs$prior[job], jobs$replicate[job]))
  }
  cores <- c(settings$threads, length(parallel::mcaffinity()))[1]
  found <- parallel::mclapply(
    seq_len(nrow(jobs)), search_job, mc.cores = cores, mc.preschedule = FALSE
  )
  for (one in found) {
    if (inherits(one, "try-error")) stop(attr(one, "condition"))
    if (is.null(one)) stop("A worker was killed. The same command goes on from here.")
  }
  do.call(rbind, found)
}

# Adds the median over the trees, with its interval. A censored tree counts as infinite.
with_median <- function(rows) {
  k <- sort(ifelse(rows$censored, Inf, rows$k))
  cbind(rows, median = median(k), lower = k[ranks[1]], upper = k[ranks[2]])
}

# Both laws have two parameters, and are fitted to the logs of the medians.
fit_laws <- function(medians) {
  medians <- medians[is.finite(medians$median), ]
  laws <- list(
    Polynomial = lm(log(median) ~ log(n), medians), Exponential = lm(log(median) ~ n, medians)
  )
  grid <- data.frame(n = exp(seq(log(min(taxa)), log(max(taxa)), length.out = 60)))
  do.call(rbind, lapply(names(laws), function(law) {
    data.frame(
      prior = medians$prior[1], law, grid, k = exp(predict(laws[[law]], grid)),
      slope = coef(laws[[law]])[[2]], error = sigma(laws[[law]])
    )
  }))
}

table <- search_all()
table <- do.call(rbind, lapply(split(table, table[c("n", "prior")]), with_median))
medians <- table[table$replicate == 1, ]
curves <- do.call(rbind, lapply(split(medians, medians$prior), fit_laws))
fits <- curves[!duplicated(curves[c("prior", "law")]), ]
fits$label <- sprintf(
  ifelse(fits$law == "Polynomial", "k %%prop%% n^'%.2f'", "k %%prop%% e^{'%.3f'*n}"), fits$slope
)
fits$label <- sprintf("%s*', residual SD of log k %.2f'", fits$label, fits$error)

plot <- ggplot(table, aes(n, k)) +
  geom_point(
    aes(x = n * 1.14^((replicate - 0.5) / trees - 0.5), shape = censored),
    colour = "grey60", size = 0.7, stroke = 0.3
  ) +
  geom_line(aes(linetype = law), curves, colour = paper_blue, linewidth = 0.45) +
  geom_linerange(aes(y = NULL, ymin = lower, ymax = upper), medians, linewidth = 0.4) +
  geom_point(aes(y = median), medians, size = 1.4) +
  geom_text(
    aes(x = max(taxa), y = 1, label = label, vjust = ifelse(law == "Polynomial", -1.5, 0)), fits,
    hjust = 1, size = 2.4, parse = TRUE, family = paper_font
  ) +
  facet_wrap(
    ~prior, labeller = as_labeller(c(kingman = "Kingman prior", uniform = "Uniform prior"))
  ) +
  scale_x_log10("Number of leaves, n", breaks = 2^(2:6)) +
  scale_y_log10(
    "Sites, k, at which support reaches 0.5",
    breaks = 10^(0:7), labels = parse(text = paste0("10^", 0:7))
  ) +
  scale_shape_manual(
    "One true tree",
    values = c("FALSE" = 16, "TRUE" = 2), labels = c("FALSE" = "at k", "TRUE" = "above k")
  ) +
  scale_linetype_manual(
    "Fit to the medians", values = c(Polynomial = "solid", Exponential = "22")
  ) +
  guides(shape = guide_legend(order = 1, override.aes = list(size = 1.3))) +
  theme_paper()

save_figure("sites_needed", plot, table, height = 3.3, provenance = c(
  "model: JC2", paste("replicates:", trees),
  sprintf("%s fit, %s: slope %.4f, residual sd %.3f", fits$law, fits$prior, fits$slope, fits$error)
))
