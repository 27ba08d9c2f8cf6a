from scipy import stats

def majority_vote(labels):
    return stats.mode(labels, keepdims=False).mode
