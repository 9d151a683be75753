"""What is built on the three methods: scores, audits, and the calculations of lessons 04 and 06."""
