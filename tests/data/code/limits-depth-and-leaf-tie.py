from collections import Counter

def grow_tree(points, labels, max_depth):
    split = best_split(points, labels)
    if max_depth < 0 or len(set(labels)) == 1 or split is None:
        return Counter(labels).most_common(1)[0][0]
    left = points[:, split[0]] <= split[1]
    return (*split, grow_tree(points[left], labels[left], max_depth - 1),
            grow_tree(points[~left], labels[~left], max_depth - 1))
