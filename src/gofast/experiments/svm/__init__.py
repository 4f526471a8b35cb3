"""Srinivasan and Qiu's study of one SVM for each code. `study.run_study` repeats it."""
