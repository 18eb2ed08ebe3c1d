"""The fastest ways that we know to do our work in Python. Prints JSON.

peers.py training DATA.csv EPOCHS    [[numba's seconds, scikit-learn's], scikit-learn's weights and bias]
peers.py job DATA.csv NAME NUMBER…   the seconds from the file to the answer

Start-up and compiling are not counted. numba may reorder its sums, which we may not.
"""
import json
import sys
import timeit

import numpy
import polars
from numba import njit
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron
from sklearn.metrics.pairwise import rbf_kernel


def learn(rows, labels, passes, margin, shuffles):
    count, width = rows.shape
    weights = numpy.zeros(width)
    bias = 0.0
    places = numpy.arange(count)
    for _ in range(passes):
        if shuffles:
            for last in range(count - 1, 0, -1):
                other = int(numpy.random.random() * (last + 1))
                places[last], places[other] = places[other], places[last]
        for place in range(count):
            row = places[place] if shuffles else place
            total = bias
            for feature in range(width):
                total += weights[feature] * rows[row, feature]
            sign = labels[row]
            if sign * total <= margin:
                bias += sign
                for feature in range(width):
                    weights[feature] += sign * rows[row, feature]
    return weights, bias


def learn_plane(rows, labels, passes, margin, shuffles):
    first = second = bias = 0.0
    for _ in range(passes):
        for row in range(len(labels)):
            sign = labels[row]
            if sign * (first * rows[row, 0] + second * rows[row, 1] + bias) <= margin:
                first += sign * rows[row, 0]
                second += sign * rows[row, 1]
                bias += sign
    return first, second, bias


@njit(fastmath=True)
def learn_batch(rows, labels, passes):
    count, width = rows.shape
    weights = numpy.zeros(width + 1)
    for _ in range(passes):
        step = numpy.zeros(width + 1)
        for row in range(count):
            total = weights[width]
            for feature in range(width):
                total += weights[feature] * rows[row, feature]
            sign = labels[row]
            if sign * total <= 0.0:
                step[width] += sign
                for feature in range(width):
                    step[feature] += sign * rows[row, feature]
        weights += step
    return weights


@njit(fastmath=True)
def learn_classes(rows, labels, passes):
    count, width = rows.shape
    classes = int(labels.max()) + 1
    weights = numpy.zeros((classes, width))
    biases = numpy.zeros(classes)
    for _ in range(passes):
        for row in range(count):
            truth = int(labels[row])
            truth_total, rival, rival_total = 0.0, -1, 0.0
            for unit in range(classes):
                total = biases[unit]
                for feature in range(width):
                    total += weights[unit, feature] * rows[row, feature]
                if unit == truth:
                    truth_total = total
                elif rival < 0 or total > rival_total:
                    rival, rival_total = unit, total
            if rival_total >= truth_total:
                biases[truth] += 1
                biases[rival] -= 1
                for feature in range(width):
                    weights[truth, feature] += rows[row, feature]
                    weights[rival, feature] -= rows[row, feature]
    return weights


@njit(fastmath=True)
def learn_dual(products, labels, passes):
    signed_alpha = numpy.zeros(len(labels))
    bias = 0.0
    for _ in range(passes):
        for row, sign in enumerate(labels):
            total = bias
            for other in range(len(labels)):
                total += products[row, other] * signed_alpha[other]
            if sign * total <= 0.0:
                signed_alpha[row] += sign
                bias += sign
    return signed_alpha


def find_separator(rows, labels):
    signed = labels[:, None] * numpy.column_stack([rows, numpy.ones(len(labels))])
    return linprog(numpy.zeros(signed.shape[1]), A_ub=-signed, b_ub=numpy.full(len(labels), -1.0), bounds=(None, None))


def load(path):
    table = polars.read_csv(path, has_header=False)
    return table[:, :-1].to_numpy(order="c"), table[:, -1].to_numpy().astype(float)


def best_seconds(work):
    """The first of the runs also compiles."""
    return min(timeit.repeat(work, number=1, repeat=4))


def loops(width, shuffles):
    found = [njit(learn), njit(learn, fastmath=True)]
    if width == 2 and not shuffles:
        found.append(njit(learn_plane, fastmath=True))
    return found


def training(path, passes):
    rows, labels = load(path)
    compiled = min(best_seconds(lambda: loop(rows, labels, passes, 0.0, False)) for loop in loops(rows.shape[1], False))
    library = Perceptron(max_iter=passes, tol=None, shuffle=False)
    seconds = timeit.timeit(lambda: library.fit(rows, labels), number=1)
    return [[compiled, seconds], library.coef_[0].tolist() + library.intercept_.tolist()]


def job(path, name, passes=0, parameter=0.0):
    passes, parameter = int(passes), float(parameter)
    if name == "batch":
        return best_seconds(lambda: learn_batch(*load(path), passes))
    if name == "classes":
        return best_seconds(lambda: learn_classes(*load(path), passes))
    if name == "analyze":
        return best_seconds(lambda: find_separator(*load(path)))
    if name == "rbf":
        def with_kernel(rows, labels):
            return learn_dual(rbf_kernel(rows, gamma=0.5 / parameter**2), labels, passes)
        return best_seconds(lambda: with_kernel(*load(path)))
    shuffles = name == "shuffle"
    width = load(path)[0].shape[1]
    return min(best_seconds(lambda: loop(*load(path), passes, parameter, shuffles)) for loop in loops(width, shuffles))


kind, data, *rest = sys.argv[1:]
print(json.dumps(training(data, int(rest[0])) if kind == "training" else job(data, *rest)))
