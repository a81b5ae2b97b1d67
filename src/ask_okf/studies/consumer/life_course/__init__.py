"""The profile for a published life-course corpus: service families, their journeys and their assertions."""
