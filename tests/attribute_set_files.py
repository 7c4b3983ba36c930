"""Small copies of CUB, AWA2 and Xian et al.'s files, in the official formats."""

import numpy as np
from PIL import Image
from scipy.io import savemat

CLASS_COUNT, PER_CLASS = 15, 6
COLOURS = ("red", "green", "blue")
WORDS = [f"has_{part}_color::{colour}" for part in ("crown", "belly") for colour in COLOURS]
# Six bits for each class: the colour channels of an image's upper half, and of its lower half.
BITS = (
    np.random.default_rng(0).permutation(np.arange(1, 64))[:CLASS_COUNT, None] >> np.arange(6) & 1
)
LABELS = np.repeat(np.arange(CLASS_COUNT), PER_CLASS)
VALIDATION_CLASSES, TEST_CLASSES = [8, 9, 10], [11, 12, 13, 14]


def class_names(dataset):
    forms = {"cub": "{0:03d}.Bird_{0}", "awa2": "animal+{0:02d}"}
    return [forms[dataset].format(number + 1) for number in range(CLASS_COUNT)]


def image_files(dataset):
    """Sorted, so in Xian et al.'s order."""
    names = class_names(dataset)
    return [f"{names[label]}/image_{number:03d}.jpg" for number, label in enumerate(LABELS)]


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))


def write_images(folder, files):
    random = np.random.default_rng(0)
    for file, label in zip(files, LABELS, strict=True):
        halves = BITS[label].reshape(2, 1, 3).repeat(16, axis=0) * 180
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.uint8(halves + random.integers(60, size=(32, 36, 3)))).save(
            folder / file
        )


def write_cub(folder):
    root, files = folder / "CUB_200_2011", image_files("cub")
    write_images(root / "images", files)
    write_lines(folder / "attributes.txt", (f"{n} {word}" for n, word in enumerate(WORDS, 1)))
    # As in the real file, the images are not listed in sorted order.
    write_lines(root / "images.txt", (f"{n} {file}" for n, file in enumerate(files[::-1], 1)))
    marks = [
        f"{image} {attribute} {bit} 3 27.708"
        for image, label in enumerate(LABELS[::-1], 1)
        for attribute, bit in enumerate(BITS[label], 1)
    ]
    write_lines(root / "attributes/image_attribute_labels.txt", marks)
    return folder


def write_awa2(folder):
    root = folder / "Animals_with_Attributes2"
    write_images(root / "JPEGImages", image_files("awa2"))
    write_lines(root / "predicates.txt", (f"{n:6d}\tword{n}" for n in range(1, len(WORDS) + 1)))
    return folder


def write_proposed(folder, dataset, features=True):
    """Classes are in reverse order, as CUB's labels are not its class numbers either."""
    folder.mkdir(parents=True)
    numbers, unseen = np.arange(1, len(LABELS) + 1, dtype=np.uint16), np.isin(LABELS, TEST_CLASSES)
    held_out = ~unseen & (numbers % PER_CLASS == 0)
    parts = {
        "trainval": ~unseen & ~held_out,
        "test_seen": held_out,
        "test_unseen": unseen,
        "val": np.isin(LABELS, VALIDATION_CLASSES),  # with test images, as in the first release
    }
    contents = {f"{name}_loc": numbers[rows, None] for name, rows in parts.items()}
    contents["allclasses_names"] = np.array(class_names(dataset)[::-1], object)[:, None]
    contents["original_att"] = 80.0 * BITS[::-1].T
    savemat(folder / "att_splits.mat", contents)
    if features:
        random = np.random.default_rng(0)
        matrix = (BITS[LABELS] + random.normal(0, 0.05, (len(LABELS), 6))) @ random.normal(
            size=(6, 24)
        )
        files = [f"/far/away//images/{file}" for file in image_files(dataset)]
        contents = {"features": matrix.T, "image_files": np.array(files, object)[:, None]}
        savemat(folder / "res101.mat", contents | {"labels": CLASS_COUNT - LABELS[:, None]})
    return folder


def write_standard(folder, dataset):
    write_lines(folder / "testclasses.txt", class_names(dataset)[:3])
    return folder


def write_tiny_resnet(folder):
    """A narrow ResNet with random weights, as a timm folder."""
    import json

    import timm
    import torch
    from safetensors.torch import save_file

    arguments = {"channels": [8, 8, 16, 32], "zero_init_last": False}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = timm.create_model("test_resnet", num_classes=0, **arguments)
    folder.mkdir(parents=True)
    save_file(model.state_dict(), folder / "model.safetensors")
    preprocessing = {"input_size": [3, 32, 32], "mean": [0.5] * 3, "std": [0.5] * 3, "crop_pct": 1}
    preprocessing["classifier"] = "fc"
    description = {"architecture": "test_resnet", "num_classes": 0, "model_args": arguments}
    (folder / "config.json").write_text(json.dumps(description | {"pretrained_cfg": preprocessing}))
    return folder
