Suspect = object
def find_suspects(context, points):
    return [1]
