/* Calls the review, though it links only sinew-gltf. The sample arm has no errors. */
#include <sinew/review.h>

int main(int argc, char **argv) {
    sinew_review *review = NULL;
    const bool passed = argc == 2 && sinew_review_load_file(argv[1], NULL, &review, NULL) == SINEW_OK &&
                        sinew_review_finding_count(review, SINEW_SEVERITY_ERROR) == 0;
    sinew_review_destroy(review);
    return passed ? 0 : 1;
}
