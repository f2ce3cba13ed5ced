"""The pages that people read: feedback, the class report and the worked solutions."""
