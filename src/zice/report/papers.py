"""The two papers that ZICE implements, and the section that says how to reuse a report."""

from zice.report.html.page import FOLDER, Section

STORK, BUSTREO = "Stork et al. (2021)", "Bustreo et al. (2019)"
REFERENCES = [
    "Stork, L., Weber, A., van den Herik, J., Plaat, A., Verbeek, F. and Wolstencroft, K. (2021). "
    "Large-scale zero-shot learning in the wild: classifying zoological illustrations. "
    "*Ecological Informatics*, article 101222. [doi:10.1016/j.ecoinf.2021.101222]"
    "(https://doi.org/10.1016/j.ecoinf.2021.101222). The figures and the table numbers that ZICE "
    "quotes are those of the preprint.",
    "Bustreo, M., Cavazza, J. and Murino, V. (2019). Enhancing visual embeddings through weakly "
    "supervised captioning for zero-shot learning. *ICCV Workshops*.",
]


def references_section() -> Section:
    files = (
        "This page needs no network. Its links lead to files beside it, nearly all in the folder "
        f"`{FOLDER}/`, so send those on with it. The LaTeX tables need the package `graphicx`."
    )
    return Section("References and files", ["ZICE implements these two papers.", REFERENCES, files])
