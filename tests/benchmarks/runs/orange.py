"""Orange: read FILE, fit, and put the scores on screen. With "pan", print the milliseconds of a frame while panning."""

import os
import statistics
import sys
import time

from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from Orange.widgets.unsupervised.owpca import OWPCA
from Orange.widgets.visualize.owscatterplot import OWScatterPlot

application = QApplication([])
sent, pca = [], OWPCA()
pca.Outputs.transformed_data.send = sent.append
pca.set_data(Table(sys.argv[1]))
while not sent or sent[-1] is None:
    application.processEvents()
    time.sleep(0.001)
plot = OWScatterPlot()
plot.resize(1366, 768)
plot.set_data(sent[-1])
plot.handleNewSignals()
plot.show()
plot.grab()
if sys.argv[2:] == ["pan"]:
    frames = []
    for _ in range(9):
        start = time.perf_counter()
        plot.graph.view_box.translateBy(x=0.01)
        plot.graph.plot_widget.grab()
        frames.append(time.perf_counter() - start)
    print(1000 * statistics.median(frames), flush=True)
os._exit(0)
