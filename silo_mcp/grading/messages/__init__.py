"""Reading the words that an agent sends out: what they tell, what they invent and what they give away."""
