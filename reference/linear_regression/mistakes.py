"""Wrong functions that learners write. Each must lose marks, and each has its own message."""

import numpy as np
from linear_regression import gradient_descent, lms_update, loss_gradient

from autograder import mistake


def line_with(slope, x, y):
    return np.array([y.mean() - slope * x.mean(), slope])


def row_steps(X, y, w, alpha, rows):
    for i in rows:
        w = w + alpha * (y[i] - w @ X[i]) * X[i]
    return w


@mistake("add_bias", "You put the ones in the last column. In this course the bias comes first.")
def bias_last(X):
    return np.column_stack([X, np.ones(len(X))])


@mistake("add_bias", "Your new column holds zeros. What would the first weight add to a score?")
def column_of_zeros(X):
    return np.column_stack([np.zeros(len(X)), X])


@mistake("add_bias", "You add a row of ones, which is a new example. Each row needs its own 1.")
def row_of_ones(X):
    return np.vstack([np.ones(X.shape[1]), X])


@mistake("add_bias", "Your ones replace the first feature. They belong in an extra column.")
def first_feature_overwritten(X):
    return np.column_stack([np.ones(len(X)), X[:, 1:]])


@mistake("add_bias", "You keep only the first feature. `X` may have any number of columns.")
def first_feature_only(X):
    return np.column_stack([np.ones(len(X)), X[:, 0]])


@mistake(
    "add_bias",
    "Your result is one flat list with a single 1 in front. Did you tell NumPy along which axis?",
)
def inserted_without_an_axis(X):
    return np.insert(X, 0, 1)


@mistake(
    "add_bias",
    "You add nothing when the first column is all ones. Here `X` holds only features, and a "
    "feature may happen to be 1.",
)
def skipped_when_it_looks_done(X):
    return X if np.all(X[:, 0] == 1) else np.column_stack([np.ones(len(X)), X])


@mistake("add_bias", "You add a column of ones for every feature. The bias needs just one.")
def ones_for_every_feature(X):
    return np.hstack([np.ones_like(X), X])


@mistake("add_bias", "You add 1 to every feature. The ones belong in a column of their own.")
def one_added_to_the_features(X):
    return X + 1


@mistake("add_bias", "You put the ones in the second column. Positions count from 0.")
def ones_in_second_place(X):
    return np.insert(X, 1, 1, axis=1)


@mistake("add_bias", "Your result has a column for each example. Keep the examples as rows.")
def examples_as_columns(X):
    return np.vstack([np.ones(len(X)), X.T])


@mistake("add_bias", "You flatten the features into one column. Each row keeps its own.")
def features_flattened(X):
    return np.column_stack([np.ones(X.size), X.ravel()])


@mistake(
    "add_bias",
    "You join the ones and the features end to end, in one flat array. Did you give an axis?",
)
def ones_joined_end_to_end(X):
    return np.append(np.ones(len(X)), X)


@mistake("add_bias", "Your result holds only ones. The features belong beside the first column.")
def features_never_copied(X):
    return np.ones((len(X), X.shape[1] + 1))


@mistake("add_bias", "Your new column counts the rows. It should hold 1 in every row.")
def row_numbers(X):
    return np.column_stack([np.arange(len(X)), X])


@mistake(
    "predict",
    "You multiply each input by its weight, but never add up a row. On arrays, `*` works element "
    "by element.",
)
def products_not_added(X, w):
    return X * w


@mistake("predict", "You add all the scores into one number. Each row has a score of its own.")
def one_total(X, w):
    return np.sum(X * w)


@mistake("predict", "You add the products down each column. A score adds them along one row.")
def added_down_the_columns(X, w):
    return np.sum(X * w, axis=0)


@mistake("predict", "You count the bias twice. The column of ones in `X` already brings it in.")
def bias_twice(X, w):
    return X @ w + w[0]


@mistake("predict", "You leave out the bias. The first weight counts like any other.")
def bias_left_out(X, w):
    return X[:, 1:] @ w[1:]


@mistake("predict", "You use only the first two weights. There may be any number of features.")
def line_only(X, w):
    return w[0] + w[1] * X[:, 1]


@mistake(
    "predict",
    "You add the bias and then pair each later weight with the column before its own. `X` already "
    "has its column of ones.",
)
def weights_shifted(X, w):
    return w[0] + X[:, :-1] @ w[1:]


@mistake(
    "predict",
    "You multiply the sum of a row by the sum of the weights. Each input has its own weight.",
)
def sums_multiplied(X, w):
    return X.sum(axis=1) * w.sum()


@mistake("train_loss", "You add up the squared errors but never divide by N.")
def sum_for_mean(X, y, w):
    return np.sum((X @ w - y) ** 2)


@mistake("train_loss", "You halve the mean, as some books do. This loss has no factor ½.")
def halved(X, y, w):
    return np.mean((X @ w - y) ** 2) / 2


@mistake(
    "train_loss",
    "You multiply the sum by N/2. Divide by N, with no ½, and mind that `1/2*n` is n/2.",
)
def times_half_n(X, y, w):
    return 1 / 2 * len(y) * np.sum((X @ w - y) ** 2)


@mistake("train_loss", "You divide by the number of columns. N is the number of rows.")
def loss_over_columns(X, y, w):
    return np.sum((X @ w - y) ** 2) / len(w)


@mistake(
    "train_loss",
    "You square after averaging, so errors of opposite signs cancel. Square each error first.",
)
def square_of_the_mean(X, y, w):
    return np.mean(X @ w - y) ** 2


@mistake(
    "train_loss",
    "You square after adding up, so errors of opposite signs cancel. Square each error first.",
)
def square_of_the_sum(X, y, w):
    return np.sum(X @ w - y) ** 2 / len(y)


@mistake("train_loss", "You average the sizes of the errors. This loss averages their squares.")
def absolute_errors(X, y, w):
    return np.mean(np.abs(X @ w - y))


@mistake(
    "train_loss",
    "You compare every score with every target. A column of shape (N, 1) minus a vector of shape "
    "(N,) becomes an N × N matrix: print the shape of your errors.",
)
def column_minus_vector(X, y, w):
    return np.mean(((X @ w)[:, None] - y) ** 2)


@mistake(
    "train_loss",
    "You take the variance of the errors, which forgives an error that all rows share. Average "
    "their squares.",
)
def variance_of_the_errors(X, y, w):
    return np.var(X @ w - y)


@mistake("train_loss", "You subtract the squares. Take each difference first, and then square it.")
def difference_of_squares(X, y, w):
    return np.mean((X @ w) ** 2 - y**2)


@mistake(
    "train_loss", "You take the root of the mean, which gives the RMSE. This loss has no root."
)
def root_mean_square(X, y, w):
    return np.sqrt(np.mean((X @ w - y) ** 2))


@mistake("train_loss", "You take the median of the squared errors. The loss is their mean.")
def median_for_mean(X, y, w):
    return np.median((X @ w - y) ** 2)


@mistake(
    "train_loss", "You divide the running total by N after every row. Divide once, after the loop."
)
def divided_inside_the_loop(X, y, w):
    total = 0
    for error in X @ w - y:
        total = (total + error**2) / len(y)
    return total


@mistake("train_loss", "You divide by N twice. Is one division inside the square, or after a mean?")
def divided_inside_the_square(X, y, w):
    return np.sum(((X @ w - y) / len(y)) ** 2)


@mistake("fit_univariate", "You return the slope first. The order is [w₀, w₁]: intercept, slope.")
def slope_first(x, y):
    return np.polyfit(x, y, 1)


@mistake("fit_univariate", "Your line is forced through the origin. It needs an intercept too.")
def through_the_origin(x, y):
    return np.array([0, x @ y / (x @ x)])


@mistake(
    "fit_univariate",
    "Your slope is N/(N − 1) times too steep. The top and the bottom of the fraction must agree: "
    "`np.cov` divides by N − 1, and `np.var` by N.",
)
def covariance_over_variance(x, y):
    return line_with(np.cov(x, y)[0, 1] / np.var(x), x, y)


@mistake(
    "fit_univariate",
    "Your slope is right, but in the intercept you add its term, which should be subtracted.",
)
def slope_added_to_the_intercept(x, y):
    slope = np.polyfit(x, y, 1)[0]
    return np.array([y.mean() + slope * x.mean(), slope])


@mistake(
    "fit_univariate",
    "Your slope is right, but in the intercept Σyᵢ isn't divided by N. Look at your brackets.",
)
def intercept_without_brackets(x, y):
    slope = np.polyfit(x, y, 1)[0]
    return np.array([y.sum() - slope * x.sum() / len(x), slope])


@mistake(
    "fit_univariate",
    "The slope's denominator ends in (Σxᵢ)², but you subtract Σxᵢ². Add first, and then square.",
)
def squares_for_the_squared_sum(x, y):
    return line_with((len(x) * x @ y - x.sum() * y.sum()) / (len(x) * x @ x - x @ x), x, y)


@mistake(
    "fit_univariate",
    "Your slope is the spread of y over the spread of x. That leaves out how the two vary "
    "together.",
)
def ratio_of_the_spreads(x, y):
    return line_with(np.std(y) / np.std(x), x, y)


@mistake("fit_univariate", "Your slope is the correlation of x and y, which has lost their scales.")
def correlation_for_slope(x, y):
    return line_with(np.corrcoef(x, y)[0, 1], x, y)


@mistake(
    "fit_univariate",
    "Your slope is Σxᵢyᵢ/Σxᵢ², which suits only a line through the origin. Top and bottom each "
    "have a second term.",
)
def slope_not_centred(x, y):
    return line_with(x @ y / (x @ x), x, y)


@mistake("fit_univariate", "Your slope lacks the factor N in front of Σxᵢyᵢ and of Σxᵢ².")
def n_left_out(x, y):
    return line_with((x @ y - x.sum() * y.sum()) / (x @ x - x.sum() ** 2), x, y)


@mistake(
    "fit_univariate",
    "Your slope mixes sums with means: the products of the means lack their factor N.",
)
def means_without_n(x, y):
    return line_with((x @ y - x.mean() * y.mean()) / (x @ x - x.mean() ** 2), x, y)


@mistake(
    "fit_univariate",
    "Your slope comes from the first and the last point alone. Every point counts.",
)
def through_two_points(x, y):
    return line_with((y[-1] - y[0]) / (x[-1] - x[0]), x, y)


@mistake(
    "fit_univariate", "You divide by the variance of y. The slope's denominator is about x alone."
)
def over_the_variance_of_y(x, y):
    return line_with(np.mean((x - x.mean()) * y) / np.var(y), x, y)


@mistake("fit_univariate", "You divide by the standard deviation of x, where its variance belongs.")
def over_the_deviation(x, y):
    return line_with(np.mean((x - x.mean()) * y) / np.std(x), x, y)


@mistake(
    "fit_univariate",
    "Your slope is right, but your intercept is just the mean of y. It has a second term.",
)
def mean_for_intercept(x, y):
    return np.array([y.mean(), np.polyfit(x, y, 1)[0]])


@mistake("fit_univariate", "Your slope is right, but in the intercept x and y have changed places.")
def intercept_with_x_and_y_swapped(x, y):
    slope = np.polyfit(x, y, 1)[0]
    return np.array([x.mean() - slope * y.mean(), slope])


@mistake(
    "fit_univariate",
    "Your slope is right, but your line is pinned to the first point. The intercept uses them all.",
)
def through_the_first_point(x, y):
    slope = np.polyfit(x, y, 1)[0]
    return np.array([y[0] - slope * x[0], slope])


@mistake(
    "fit_univariate",
    "You give a flat line when the values of x are close together. They are never all equal, so no "
    "tolerance is needed.",
)
def small_spread_taken_for_none(x, y):
    return line_with(0 if np.var(x) < 1e-3 else np.polyfit(x, y, 1)[0], x, y)


@mistake(
    "normal_equation",
    "You take 1 over each entry of XᵀX, as `** -1` does. That isn't the inverse of the matrix.",
)
def reciprocal_for_inverse(X, y):
    return (X.T @ X) ** -1 @ X.T @ y


@mistake("normal_equation", "You multiply Xᵀy by XᵀX. To get w alone, that product must be undone.")
def never_inverted(X, y):
    return X.T @ X @ X.T @ y


@mistake(
    "normal_equation",
    "You solve Xw = y itself, which works only when `X` is square. With more rows than columns, "
    "no weights need fit exactly.",
)
def square_only(X, y):
    return np.linalg.solve(X, y)


@mistake(
    "normal_equation",
    "You combine the inverse and Xᵀy element by element, which gives a matrix. That is what `*` "
    "does; you need a matrix product.",
)
def star_for_the_product(X, y):
    return np.linalg.inv(X.T @ X) * (X.T @ y)


@mistake("normal_equation", "You add a second column of ones. `X` already has its bias column.")
def second_bias_column(X, y):
    return np.linalg.pinv(np.column_stack([np.ones(len(X)), X])) @ y


@mistake(
    "normal_equation",
    "You fit a line to the first feature alone. Every column of `X` needs a weight.",
)
def first_feature_fitted(X, y):
    return np.linalg.pinv(X[:, :2]) @ y


@mistake("normal_equation", "You leave out the column of ones, so your fit has no bias.")
def bias_column_dropped(X, y):
    return np.linalg.pinv(X[:, 1:]) @ y


@mistake(
    "normal_equation",
    "You fit each column on its own, as if XᵀX were diagonal. The weights depend on each other.",
)
def each_column_alone(X, y):
    return X.T @ y / np.sum(X**2, axis=0)


@mistake(
    "normal_equation",
    "You divide by XᵀX with `/`, entry by entry. That doesn't undo a matrix product.",
)
def divided_by_the_matrix(X, y):
    return X.T @ y / (X.T @ X)


@mistake("normal_equation", "You return the fitted scores, one for each row. Return the weights.")
def fitted_values(X, y):
    return X @ np.linalg.solve(X.T @ X, X.T @ y)


@mistake(
    "normal_equation",
    "You return Xᵀy, which is only the right side of the equation. Solve it for w.",
)
def right_side_alone(X, y):
    return X.T @ y


@mistake(
    "normal_equation",
    "You add a small number to the diagonal of XᵀX, which shrinks the weights. `X` has full rank, "
    "so it needs none.",
)
def ridge_for_safety(X, y):
    return np.linalg.solve(X.T @ X + 1e-3 * np.eye(X.shape[1]), X.T @ y)


@mistake(
    "normal_equation",
    "You invert XXᵀ, which has no inverse when there are more rows than columns. The equation has "
    "XᵀX.",
)
def transposes_swapped(X, y):
    return X.T @ np.linalg.inv(X @ X.T) @ y


@mistake(
    "normal_equation",
    "You fit exactly as many rows as there are weights, and ignore the rest. Every row counts.",
)
def first_rows_only(X, y):
    return np.linalg.solve(X[: X.shape[1]], y[: X.shape[1]])


@mistake("loss_gradient", "You leave out the 2 that comes from differentiating the square.")
def factor_two_missing(X, y, w):
    return X.T @ (X @ w - y) / len(y)


@mistake("loss_gradient", "This is the gradient of the sum of squares. The loss is their mean.")
def gradient_of_the_sum(X, y, w):
    return 2 * X.T @ (X @ w - y)


@mistake(
    "loss_gradient",
    "Your vector points downhill, and a gradient points uphill. Which way round is your error?",
)
def error_reversed(X, y, w):
    return 2 / len(y) * X.T @ (y - X @ w)


@mistake("loss_gradient", "You divide by the number of columns. N is the number of rows.")
def gradient_over_columns(X, y, w):
    return 2 / len(w) * X.T @ (X @ w - y)


@mistake(
    "loss_gradient",
    "You give every weight the bias's slope. By the chain rule, each error is multiplied by that "
    "weight's own input.",
)
def inputs_left_out(X, y, w):
    return np.full(len(w), 2 * np.mean(X @ w - y))


@mistake(
    "loss_gradient",
    "You add all the partial derivatives into one number. A gradient has one for each weight.",
)
def derivatives_added_up(X, y, w):
    return 2 / len(y) * np.sum(X.T * (X @ w - y))


@mistake(
    "loss_gradient",
    "Your factor 2/N reaches only the term with `w`, and not the one with `y`. Look at your "
    "brackets.",
)
def first_term_scaled(X, y, w):
    return 2 / len(y) * X.T @ X @ w - X.T @ y


@mistake(
    "loss_gradient",
    "You work out only the first two partial derivatives. There is one for every weight.",
)
def two_derivatives_only(X, y, w):
    return 2 / len(y) * X.T @ (X @ w - y) * (np.arange(len(w)) < 2)


@mistake(
    "loss_gradient",
    "You multiply the errors by the weights. By the chain rule, they are multiplied by the inputs.",
)
def weights_for_inputs(X, y, w):
    return 2 * np.mean(X @ w - y) * w


@mistake(
    "loss_gradient",
    "You multiply the mean error by the mean input. Multiply row by row, and average afterwards.",
)
def means_multiplied(X, y, w):
    return 2 * np.mean(X @ w - y) * X.mean(axis=0)


@mistake(
    "loss_gradient",
    "You return a value for each row. Each error still has to be multiplied by its inputs, and the "
    "rows added up.",
)
def errors_for_gradient(X, y, w):
    return 2 / len(y) * (X @ w - y)


@mistake(
    "loss_gradient",
    "You add up along the wrong axis, and get a value for each row. A gradient has one for each "
    "weight.",
)
def added_along_the_rows(X, y, w):
    return 2 / len(y) * (X @ w - y) * X.sum(axis=1)


@mistake(
    "loss_gradient",
    "Each partial derivative still holds the ones before it. Start the sum afresh for each weight.",
)
def derivatives_run_on(X, y, w):
    return np.cumsum(2 / len(y) * X.T @ (X @ w - y))


@mistake(
    "loss_gradient",
    "Each weight's error uses only that weight's own product. An error comes from the row's whole "
    "score.",
)
def own_product_for_score(X, y, w):
    return 2 * np.mean((X * w - y[:, None]) * X, axis=0)


@mistake(
    "loss_gradient",
    "You estimate the slopes from a small step, which is only roughly right. Use the formula.",
)
def forward_differences(X, y, w):
    return 2 / len(y) * X.T @ (X @ w - y) + 1e-2 * np.mean(X**2, axis=0)


@mistake("gradient_descent", "You step along the gradient, which leads uphill. Step against it.")
def ascent(gradient, w0, alpha, steps):
    for _ in range(steps):
        w0 = w0 + alpha * gradient(w0)
    return w0


@mistake(
    "gradient_descent",
    "You update one weight after another, so later weights see a point that has already moved. "
    "Take the gradient once a step, and move all the weights with it.",
)
def one_weight_at_a_time(gradient, w0, alpha, steps):
    w = w0.copy()
    for _ in range(steps):
        for j in range(len(w)):
            w[j] -= alpha * gradient(w)[j]
    return w


@mistake(
    "gradient_descent",
    "You use the gradient at `w0` for every step. The slope changes as the weights move.",
)
def first_gradient_reused(gradient, w0, alpha, steps):
    return w0 - steps * alpha * gradient(w0)


@mistake(
    "gradient_descent",
    "You only ever get one step from `w0`. Is the `return` inside the loop, or does each step "
    "start from `w0` again?",
)
def single_step(gradient, w0, alpha, steps):
    return w0 - alpha * gradient(w0) if steps else w0


@mistake("gradient_descent", "You start from zeros. Start from the weights `w0` that you're given.")
def descent_from_zeros(gradient, w0, alpha, steps):
    w = np.zeros(len(w0))
    for _ in range(steps):
        w = w - alpha * gradient(w)
    return w


@mistake("gradient_descent", "You stop once the steps are tiny. Take exactly `steps` of them.")
def stops_when_flat(gradient, w0, alpha, steps):
    for _ in range(steps):
        slope = gradient(w0)
        if np.linalg.norm(slope) < 1e-8:
            break
        w0 = w0 - alpha * slope
    return w0


@mistake(
    "gradient_descent",
    "Each step leaves from `w0` again, although you take the gradient at the new weights. Step "
    "from those too.",
)
def steps_from_the_start(gradient, w0, alpha, steps):
    w = w0
    for _ in range(steps):
        w = w0 - alpha * gradient(w)
    return w


@mistake(
    "gradient_descent", "You divide α by the number of the step. Here it stays the same throughout."
)
def shrinking_steps(gradient, w0, alpha, steps):
    for step in range(steps):
        w0 = w0 - alpha / (step + 1) * gradient(w0)
    return w0


@mistake(
    "gradient_descent",
    "You scale the gradient to length 1. Use it as it is, so that steps shorten where it is flat.",
)
def unit_steps(gradient, w0, alpha, steps):
    for _ in range(steps):
        w0 = w0 - alpha * gradient(w0) / (np.linalg.norm(gradient(w0)) or 1)
    return w0


@mistake(
    "gradient_descent",
    "Each of your steps still holds the gradients of the steps before. Use only the newest.",
)
def gradients_pile_up(gradient, w0, alpha, steps):
    total = 0
    for _ in range(steps):
        total = total + gradient(w0)
        w0 = w0 - alpha * total
    return w0


@mistake(
    "gradient_descent",
    "Each step uses the gradient from before the last move. Take it at the current weights.",
)
def gradient_a_step_late(gradient, w0, alpha, steps):
    slope = gradient(w0)
    for _ in range(steps):
        w0, slope = w0 - alpha * slope, gradient(w0)
    return w0


@mistake(
    "gradient_descent",
    "Your step size shrinks a little with every step. Here it stays the same throughout.",
)
def decaying_steps(gradient, w0, alpha, steps):
    for step in range(steps):
        w0 = w0 - alpha * (1 - 1e-2) ** step * gradient(w0)
    return w0


@mistake(
    "fit_gradient_descent",
    "You take the gradient at `w0` every time. Take it at the current weights.",
)
def gradient_at_the_start(X, y, w0, alpha, steps):
    return w0 - steps * alpha * loss_gradient(X, y, w0)


@mistake(
    "fit_gradient_descent",
    "Your steps are half as long as they should be. The gradient of `train_loss` has a factor 2.",
)
def half_steps(X, y, w0, alpha, steps):
    return gradient_descent(lambda w: loss_gradient(X, y, w), w0, alpha / 2, steps)


@mistake(
    "fit_gradient_descent",
    "Your steps lack the factor 2/N of the gradient of `train_loss`, as LMS steps do.",
)
def lms_steps(X, y, w0, alpha, steps):
    for _ in range(steps):
        w0 = lms_update(X, y, w0, alpha)
    return w0


@mistake(
    "fit_gradient_descent",
    "You update one weight after another, so later weights see errors that have already changed. "
    "Work out the whole gradient before you move any weight.",
)
def fitted_one_weight_at_a_time(X, y, w0, alpha, steps):
    w = w0.copy()
    for _ in range(steps):
        for j in range(len(w)):
            w[j] -= alpha * loss_gradient(X, y, w)[j]
    return w


@mistake(
    "fit_gradient_descent",
    "Each of your steps still holds the gradients of the steps before. Start the sum afresh.",
)
def sum_never_reset(X, y, w0, alpha, steps):
    total = 0
    for _ in range(steps):
        total = total + loss_gradient(X, y, w0)
        w0 = w0 - alpha * total
    return w0


@mistake("fit_gradient_descent", "You start from zeros. Start from the `w0` that you're given.")
def fitted_from_zeros(X, y, w0, alpha, steps):
    return gradient_descent(lambda w: loss_gradient(X, y, w), np.zeros(len(w0)), alpha, steps)


@mistake(
    "fit_gradient_descent",
    "Each step leaves from `w0` again, although you take the gradient at the new weights. Step "
    "from those too.",
)
def fitted_from_the_start(X, y, w0, alpha, steps):
    w = w0
    for _ in range(steps):
        w = w0 - alpha * loss_gradient(X, y, w)
    return w


@mistake(
    "fit_gradient_descent",
    "You return the best weights of all. Return where descent is after `steps` steps.",
)
def closed_form_for_descent(X, y, w0, alpha, steps):
    return np.linalg.pinv(X) @ y


@mistake("fit_gradient_descent", "You step by the loss itself. A step follows the loss's gradient.")
def loss_for_gradient(X, y, w0, alpha, steps):
    for _ in range(steps):
        w0 = w0 - alpha * np.mean((X @ w0 - y) ** 2)
    return w0


@mistake("fit_gradient_descent", "You return the final loss. Return the weights.")
def loss_for_weights(X, y, w0, alpha, steps):
    w = gradient_descent(lambda w: loss_gradient(X, y, w), w0, alpha, steps)
    return np.mean((X @ w - y) ** 2)


@mistake(
    "fit_gradient_descent",
    "You move the weights after every row. Here one step uses all the rows at once.",
)
def a_step_for_every_row(X, y, w0, alpha, steps):
    return row_steps(X, y, w0, 2 * alpha, [*range(len(y))] * steps)


@mistake(
    "fit_gradient_descent",
    "You move the weights by each row's share in turn. Add up the whole gradient before you step.",
)
def a_share_for_every_row(X, y, w0, alpha, steps):
    return row_steps(X, y, w0, 2 * alpha / len(y), [*range(len(y))] * steps)


@mistake("lms_update", "You average the rows' corrections. The LMS step adds them up.")
def mean_for_sum(X, y, w, alpha):
    return w + alpha * X.T @ (y - X @ w) / len(y)


@mistake(
    "lms_update",
    "Your step has a factor 2/N, as the gradient of `train_loss` does. The LMS step has none.",
)
def step_on_the_mean_loss(X, y, w, alpha):
    return w - alpha * loss_gradient(X, y, w)


@mistake("lms_update", "Your step is twice too long. The factor 2 is already folded into α.")
def factor_two_kept(X, y, w, alpha):
    return w + 2 * alpha * X.T @ (y - X @ w)


@mistake(
    "lms_update",
    "You step away from the targets. A score that is too low should go up: check the order of "
    "your subtraction against the sign in front of α.",
)
def away_from_the_targets(X, y, w, alpha):
    return w - alpha * X.T @ (y - X @ w)


@mistake(
    "lms_update",
    "You move the weights after every row. In a batch step, all the errors come from the same `w`.",
)
def row_by_row(X, y, w, alpha):
    for x, target in zip(X, y, strict=True):
        w = w + alpha * (target - w @ x) * x
    return w


@mistake("lms_update", "You return the change alone. Return the weights after the change.")
def change_alone(X, y, w, alpha):
    return alpha * X.T @ (y - X @ w)


@mistake(
    "lms_update",
    "You update one weight after another, so later weights see errors that have already changed. "
    "All the errors come from the same `w`.",
)
def weight_after_weight(X, y, w, alpha):
    w = w.copy()
    for j in range(len(w)):
        w[j] += alpha * (y - X @ w) @ X[:, j]
    return w


@mistake(
    "lms_update",
    "You move every weight by the same amount. Each error is multiplied by that weight's own "
    "input.",
)
def same_change_for_all(X, y, w, alpha):
    return w + alpha * np.sum(y - X @ w)


@mistake(
    "lms_update",
    "You add the corrections of all the weights into one number. Add over the rows only: check "
    "your axis.",
)
def corrections_added_up(X, y, w, alpha):
    return w + alpha * np.sum(X.T * (y - X @ w))


@mistake(
    "lms_update",
    "You multiply the sum of the errors by the sum of the inputs. Multiply row by row, and add "
    "afterwards.",
)
def totals_multiplied(X, y, w, alpha):
    return w + alpha * np.sum(y - X @ w) * X.sum(axis=0)


@mistake(
    "lms_update",
    "Each weight's correction still holds those of the weights before. Start the sum afresh for "
    "each.",
)
def corrections_run_on(X, y, w, alpha):
    return w + alpha * np.cumsum(X.T @ (y - X @ w))


@mistake(
    "fit_sgd",
    "All of an epoch's errors come from the weights at its start, as in a batch step. Each row's "
    "error must come from the weights that the row before it left.",
)
def batch_epochs(X, y, w0, alpha, epochs):
    for _ in range(epochs):
        w0 = lms_update(X, y, w0, alpha)
    return w0


@mistake("fit_sgd", "You use just one row an epoch. An epoch visits all of the rows.")
def one_row_an_epoch(X, y, w0, alpha, epochs):
    return row_steps(X, y, w0, alpha, np.arange(epochs) % len(y))


@mistake(
    "fit_sgd",
    "You repeat each row `epochs` times before you go on to the next. Which loop is the outer one?",
)
def loops_swapped(X, y, w0, alpha, epochs):
    return row_steps(X, y, w0, alpha, np.repeat(range(len(y)), epochs))


@mistake(
    "fit_sgd",
    "Only the last row moves your weights. Is the update indented inside the loop over the rows?",
)
def last_row_only(X, y, w0, alpha, epochs):
    return row_steps(X, y, w0, alpha, [-1] * epochs)


@mistake("fit_sgd", "Your steps are twice too long. The factor 2 is already folded into α.")
def doubled_steps(X, y, w0, alpha, epochs):
    return row_steps(X, y, w0, 2 * alpha, [*range(len(y))] * epochs)


@mistake("fit_sgd", "You divide each step by N. A step sees one row, so there is no mean to take.")
def steps_over_n(X, y, w0, alpha, epochs):
    return row_steps(X, y, w0, alpha / len(y), [*range(len(y))] * epochs)


@mistake(
    "fit_sgd",
    "You work out the error again after moving each weight. Find a row's error once, and move all "
    "the weights with it.",
)
def error_after_each_weight(X, y, w0, alpha, epochs):
    w = w0.copy()
    for i in [*range(len(y))] * epochs:
        for j in range(len(w)):
            w[j] += alpha * (y[i] - w @ X[i]) * X[i, j]
    return w


@mistake("fit_sgd", "You visit as many rows as there are weights. An epoch visits all N rows.")
def rows_counted_by_the_weights(X, y, w0, alpha, epochs):
    return row_steps(X, y, w0, alpha, [*range(len(w0))] * epochs)


@mistake(
    "fit_sgd", "For every row you take a step on all the data. Each step should see that one row."
)
def batch_step_for_every_row(X, y, w0, alpha, epochs):
    for _ in range(epochs * len(y)):
        w0 = lms_update(X, y, w0, alpha)
    return w0


@mistake("fit_sgd", "You work out every error with `w0`. Use the newest weights.")
def errors_from_the_start(X, y, w0, alpha, epochs):
    return w0 + epochs * alpha * X.T @ (y - X @ w0)


@mistake("fit_sgd", "You divide α by the number of the epoch. Here it stays the same throughout.")
def shrinking_epochs(X, y, w0, alpha, epochs):
    for epoch in range(epochs):
        w0 = row_steps(X, y, w0, alpha / (epoch + 1), range(len(y)))
    return w0


@mistake("fit_sgd", "You never move the bias. It learns like any other weight.")
def bias_never_moves(X, y, w0, alpha, epochs):
    for i in [*range(len(y))] * epochs:
        w0 = w0 + alpha * (y[i] - w0 @ X[i]) * np.append(0, X[i, 1:])
    return w0


@mistake(
    "fit_sgd", "You divide α by the number of updates so far. Here it stays the same throughout."
)
def step_shrinks_with_every_row(X, y, w0, alpha, epochs):
    for step, i in enumerate([*range(len(y))] * epochs):
        w0 = row_steps(X, y, w0, alpha / (step + 1), [i])
    return w0


@mistake("fit_sgd", "You clip large gradients. Take each step at its full size.")
def clipped_gradients(X, y, w0, alpha, epochs):
    for _ in range(epochs):
        for x, target in zip(X, y, strict=True):
            w0 = w0 + alpha * np.clip((target - w0 @ x) * x, -10, 10)
    return w0


@mistake("fit_sgd", "You end an epoch at a row with a tiny error. Visit every row in every epoch.")
def stops_at_a_fitted_row(X, y, w0, alpha, epochs):
    for _ in range(epochs):
        for x, target in zip(X, y, strict=True):
            if abs(target - w0 @ x) < 1e-3:
                break
            w0 = w0 + alpha * (target - w0 @ x) * x
    return w0
