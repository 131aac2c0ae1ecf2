# Writes data/lab-*.csv, lab.json and lab-cases.json. Run in this folder: Rscript lab.R
suppressMessages({library(pls); library(jsonlite)})
set.seed(5)

store <- function(frame, name) write.csv(signif(frame, 6), file.path("data", name), row.names = FALSE, quote = FALSE)
load_table <- function(name) read.csv(file.path("data", name))

# Six positive, collinear assays in different units; and spectra of three overlapping bands, wider than they are long.
assays <- function(n) {
  latent <- matrix(rnorm(n * 2), n)
  mixing <- rbind(c(1, .9, .8, .1, -.3, .5), c(0, .2, -.4, 1, .7, .5))
  x <- exp(.3 * (latent %*% mixing + rnorm(n * 6, sd = .2))) %*% diag(c(1, 5, 20, 3, 60, 8))
  data.frame(setNames(data.frame(x), letters[1:6]), y = drop(10 + latent %*% c(2, -1) + rnorm(n, sd = .5)))
}
spectra <- function(n) {
  amounts <- matrix(runif(n * 3, .3, 1), n)
  bands <- t(sapply(c(10, 19, 30), function(centre) exp(-((1:40 - centre) / 5)^2)))
  x <- (amounts %*% bands + .5 + rnorm(n * 40, sd = .01)) * runif(n, .8, 1.2)
  data.frame(setNames(data.frame(x), paste0("w", 1:40)), y = 20 * amounts[, 2] + rnorm(n, sd = .3))
}
store(assays(60), "lab-assays.csv")
store(assays(5)[c(4, 1, 6, 2, 5, 3)], "lab-assays-new.csv")
store(spectra(18), "lab-spectra.csv")
store(spectra(4)[40:1], "lab-spectra-new.csv")
store(longley, "lab-longley.csv")

savgol <- function(row, window = 11, degree = 2, derivative = 0) sapply(seq_along(row), function(at) {
  span <- min(max(at - window %/% 2, 1), length(row) - window + 1) + 0:(window - 1)
  unname(coef(lm(row[span] ~ poly(span - at, degree, raw = TRUE)))[derivative + 1]) * factorial(derivative)
})

# The first n rows are fitted; the others are new.
prepare <- function(x, steps, n) {
  for (words in strsplit(steps, ":")) {
    numbers <- as.numeric(words[-1])
    deviations <- apply(x[1:n, ], 2, sd)
    x <- switch(words[1],
      log = log(x), log1p = log1p(x), sqrt = sqrt(x), clr = log(x) - rowMeans(log(x)),
      `row-sum` = x / rowSums(x), snv = t(scale(t(x))),
      savgol = t(apply(x, 1, function(row) do.call(savgol, c(list(row), numbers)))),
      pareto = scale(x, colMeans(x[1:n, ]), sqrt(deviations)),
      top = x[, sort(order(-deviations)[1:numbers])])
  }
  matrix(x, nrow(x))
}

case <- function(name, kind, k, steps = character()) {
  files <- paste0("lab-", name, c(".csv", "-new.csv"))
  frame <- load_table(files[1])
  y <- frame$y
  n <- length(y)
  variables <- setdiff(names(frame), "y")
  both <- prepare(as.matrix(rbind(frame[variables], load_table(files[2])[variables])), steps, n)
  x <- both[1:n, ]
  new <- both[-(1:n), ]
  standardise <- kind == "correlation" && !"pareto" %in% steps
  pca <- prcomp(x, scale. = standardise)
  rank <- sum(pca$sdev > 1e-10 * pca$sdev[1])
  # After clr, row sums or SNV an eigenvector can sum to zero; its first entry is then positive.
  signs <- apply(pca$rotation, 2, function(v) sign(if (abs(sum(v)) > 1e-9 * sum(abs(v))) sum(v) else v[1]))
  model <- pcr(y ~ x, ncomp = k, scale = standardise)
  coefficients <- drop(coef(model, ncomp = k, intercept = TRUE)) / c(1, if (standardise) model$scale else rep(1, ncol(x)))
  options <- list(matrix = kind, components = k, response = "y", predict = files[2])
  if (length(steps)) options$prepare <- I(steps)
  list(
    data = files[1], options = options, source = "R prcomp, predict.prcomp and pls::pcr", tolerance = 1e-8,
    tables = lapply(list(
      eigenvalues = pca$sdev[1:rank]^2,
      `predicted-scores` = sweep(predict(pca, new), 2, signs, "*")[, 1:min(max(k, 5), rank)],
      outliers = cbind(colSums(t(pca$x[, 1:k, drop = FALSE]^2) / pca$sdev[1:k]^2), rowSums(pca$x[, -(1:k)]^2)),
      `regression-coefficients` = coefficients,
      predictions = drop(predict(model, list(x = new), ncomp = k))
    ), function(table) unname(as.matrix(table)))
  )
}

write_json(list(
  case("assays", "correlation", 2), case("assays", "covariance", 3), case("assays", "correlation", 1, "log"),
  case("assays", "covariance", 2, "clr"), case("assays", "correlation", 3, "row-sum"),
  case("assays", "correlation", 2, c("log1p", "pareto")), case("assays", "covariance", 2, c("sqrt", "top:4")),
  case("spectra", "correlation", 3), case("spectra", "covariance", 6), case("spectra", "covariance", 3, "snv"),
  case("spectra", "correlation", 2, "savgol"), case("spectra", "covariance", 3, c("snv", "savgol:7:2:1")),
  case("spectra", "covariance", 3, c("log", "top:25", "pareto"))
), "lab-cases.json", digits = I(13), auto_unbox = TRUE)

table_of <- function(model) unname(coef(summary(model)))

ordinary <- function(file) {
  frame <- load_table(file)
  x <- as.matrix(frame[-ncol(frame)])
  model <- lm(frame[[ncol(frame)]] ~ x)
  list(
    data = file, table = table_of(model), r2 = summary(model)$r.squared, adjusted = summary(model)$adj.r.squared,
    sigma = sigma(model), fitted = unname(fitted(model)), condition = kappa(scale(x), exact = TRUE),
    vif = sapply(seq_len(ncol(x)), function(j) 1 / (1 - summary(lm(x[, j] ~ x[, -j]))$r.squared))
  )
}

validated <- function(file, standardise, folds, most) {
  frame <- load_table(file)
  x <- as.matrix(frame[-ncol(frame)])
  y <- frame$y
  segments <- cvsegments(length(y), folds)
  model <- pcr(y ~ x, ncomp = most, scale = standardise, validation = "CV", segments = segments)
  on_scores <- lm(y ~ prcomp(x, scale. = standardise)$x[, 1:most])
  list(
    data = file, standardise = standardise, folds = lapply(unname(segments), function(rows) I(rows - 1)),
    predictions = unname(model$validation$pred[, 1, ]), rmse = unname(RMSEP(model, "CV")$val[1, 1, -1]),
    r2 = unname(R2(model, "train")$val[1, 1, -1]), components = table_of(on_scores)
  )
}

write_json(list(
  ordinary = list(ordinary("lab-assays.csv"), ordinary("lab-longley.csv")),
  validated = list(
    validated("lab-assays.csv", TRUE, 10, 6), validated("lab-assays.csv", FALSE, 7, 4),
    validated("lab-assays.csv", TRUE, 2, 5), validated("lab-assays.csv", FALSE, 2, 6),
    validated("lab-spectra.csv", TRUE, 18, 8), validated("lab-spectra.csv", FALSE, 5, 8)
  )
), "lab.json", digits = I(13), auto_unbox = TRUE)
