"""The code that runs beside the student's. It holds nothing worth stealing or subverting."""
