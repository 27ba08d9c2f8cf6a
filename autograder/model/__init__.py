"""What is stored, and passed from room to room: releases, results, findings and marks."""
