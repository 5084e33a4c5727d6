import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

import subspace_core as sc
from subspace_app.command import main
from subspace_core.studies import hopkins, sources, synthetic, yaleb
from subspace_core.studies.parallel import percent_wrong


def test_the_protocol_has_the_published_numbers_of_trials():
    assert [len(yaleb.subsets(38, size)) for size in yaleb.SIZES] == [163, 416, 812, 136, 3]


def test_published_ssc_on_hopkins(real_data):
    errors = [
        percent_wrong(data, hopkins.ROWS["SSC, published solver"][0]) for data in sources.hopkins_tracks(real_data)
    ]
    assert len(errors) == 155 and np.mean(errors) <= 2.2


def test_success_needs_a_wide_angle_and_many_points():
    narrow, few, easy = (synthetic.errors_at(2, *cell) for cell in ((6, 64), (60, 5), (60, 64)))
    assert min(narrow[0], few[0]) > 0.1 and easy[0] < 0.01 and easy[1] == 0


def test_the_owners_folders_are_read(tmp_path, capsys):
    shapes = sc.generate("shaded-shapes", n_shapes=2, n_lights=12)
    for row, (pixels, person) in enumerate(zip(shapes.X, shapes.classes[0], strict=True)):
        (folder := tmp_path / f"CroppedYale/yaleB0{person}").mkdir(parents=True, exist_ok=True)
        image = Image.fromarray(pixels.reshape(32, 32).astype(np.uint8)).resize((168, 192))
        image.save(folder / f"{folder.name}_P00A+{row:03}E+00.pgm{'.bad' * (row == 0)}", "PPM")
        image.save(folder / f"{folder.name}_P00_Ambient.pgm")
    assert sources.yale_faces(tmp_path).X.shape == (24, 2016)
    tracks = sc.generate("rigid-motions", n_motions=2, n_points=30, n_frames=8)
    x = np.r_[tracks.X.reshape(60, 8, 2).transpose(2, 0, 1), np.ones((1, 60, 8))]
    (tmp_path / "cars").mkdir()
    savemat(tmp_path / "cars/cars_truth.mat", {"x": x, "s": tracks.y[:, None] + 1})
    np.testing.assert_array_equal(sources.hopkins_tracks(tmp_path)[0].X, tracks.X)
    for study, row in (("hopkins", "| ssc-omp "), ("yaleb", "lighting evened"), ("smce", "64.80")):
        assert main(["reproduce", study, "--data", str(tmp_path)]) == 0 and row in capsys.readouterr().out


@pytest.mark.parametrize("content", [None, b"", b"MATLAB 5.0 MAT-file" * 9])
def test_a_wrong_folder_gets_a_sentence(tmp_path, capsys, content):
    if content is not None:
        (tmp_path / "a_truth.mat").write_bytes(content)
    assert main(["reproduce", "hopkins", "--data", str(tmp_path)]) == 2 and ";" in capsys.readouterr().err
