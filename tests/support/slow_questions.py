"""Questions for a real worker, which must be able to import them."""

import os
import time

from tqdm import tqdm


def counting(rules):
    print("This must not get among the replies.")
    with tqdm(total=2, mininterval=0, leave=False) as bar:
        for _ in tqdm(range(4), mininterval=0, leave=False):
            pass
        bar.update()
    return rules.build().value("hp")


def process_id(_):
    return os.getpid()


def waiting(_):
    yield os.getpid()
    time.sleep(600)


def crashing(_):
    os._exit(1)
