/* Which files a call may read, and which it may write over. */
#include "cli/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No ending here says what the file is, and `sample` has no need to open the mesh's buffer or the image. */
static void make_files(void) {
    check_success(run_script(
        "rm -rf '" SCRATCH "files'; mkdir '" SCRATCH "files'; cd '" SCRATCH
        "files'; mkdir model graph other\n"
        "head -c 16 /dev/zero | tee model/keys.dat model/mesh.dat >'model/a skin.dat'\n"
        "echo "
        "'{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"a\"}],\"images\":[{\"uri\":\"a%20skin."
        "dat\"}],"
        "\"buffers\":[{\"uri\":\"keys.dat\",\"byteLength\":16},{\"uri\":\"mesh.dat\",\"byteLength\":16}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":16}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"type\":\"SCALAR\",\"count\":1,\"min\":[0],\"max\":[0]},"
        "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":1}],"
        "\"animations\":[{\"samplers\":[{\"input\":0,\"output\":1}],"
        "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}]}' >model/m\n"
        "cp model/* graph; cp model/* other; ln -s ../other/m graph/escape\n"
        "ln -s model/keys.dat soft; ln model/keys.dat hard; ln -s model/keys.dat soft.glb\n"
        "echo '{\"extends\":\"base\"}' >profile; echo '{}' >base"));
    CHECK_EQUAL(chdir(SCRATCH "files"), 0);
}

static void write_graph(const char *file) {
    char text[256];
    snprintf(text, sizeof text, "{\"nodes\":{\"a\":{\"type\":\"clip\",\"file\":\"%s\",\"animation\":0}}}",
             file);
    write_file("graph/g", text);
}

static void no_verb_overwrites_a_file_that_it_uses(void) {
    make_files();
    write_graph("m");
    check_success(run_script("rm -rf ../files-before; cp -R . ../files-before"));
    static const char *const parts[] = {"model/keys.dat", "model/mesh.dat", "model/a skin.dat", "soft",
                                        "hard"};
    for (const char *const *out = parts; out < parts + COUNT_OF(parts); out++) {
        static const char refusal[] = "would overwrite the input";
        check_refusal(SINEW("inspect", "model/m", "-o", *out), refusal);
        check_refusal(SINEW("sample", "model/m", "--times=0", "-o", *out), refusal);
        check_refusal(SINEW("play", "model/m", "--step=1", "--steps=1", "-o", *out), refusal);
        check_refusal(SINEW("deform", "model/m", "-o", *out), refusal);
        check_refusal(SINEW("graph", "model/m", "graph/g", "-o", *out), refusal);
        check_refusal(SINEW("review", "other/m", "model/m", "-o", *out), refusal);
        check_refusal(SINEW("diff", "other/m", "model/m", "-o", *out), refusal);
        check_refusal(SINEW("pack", "model/m", "-o", *out), refusal);
    }
    check_refusal(SINEW("bench", "load", "model/m", "-o", "soft"), "overwrite the input");
    check_refusal(SINEW("bake", "model/m", "-o", "soft.glb"), "overwrite the input");
    check_refusal(SINEW("graph", "model/m", "graph/g", "-o", "graph/m"), "overwrite the input");
    check_refusal(SINEW("graph", "model/m", "graph/g", "-o", "graph/keys.dat"), "overwrite the input");
    check_refusal(SINEW("review", "model/m", "--profile", "./profile", "-o", "base"), "overwrite the input");
    check_success(run_script("diff -r . ../files-before"));
    check_success(SINEW("inspect", "model/m", "-o", "other/keys.dat"));
}

static void a_graph_reads_from_its_own_folder_and_the_models(void) {
    make_files();
    check_success(SINEW("pack", "model/m", "-o", "model/pack"));
    static const char *const inside[] = {"m", "../model/m"};
    for (size_t i = 0; i < COUNT_OF(inside); i++) {
        write_graph(inside[i]);
        check_success(SINEW("graph", "model/m", "graph/g"));
        check_success(SINEW("graph", "model/pack", "graph/g"));
        check_success(SINEW("graph", "model/m", "graph/g", "--root=model"));
    }
    static const char *const outside[] = {"../other/m", "escape", SCRATCH "files/other/m"};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        write_graph(outside[i]);
        check_refusal(SINEW("graph", "model/m", "graph/g"), "outside the folders of the graph and the model");
        check_success(SINEW("graph", "model/m", "graph/g", "--root=."));
    }
}

/* One face, whose entropy table claims 2^23 symbols: 32 MiB, from 200 kB of data. */
static void draco_is_held_to_the_limit(void) {
    make_files();
    check_success(run_script(
        "{ printf 'DRACO\\2\\2\\1\\0\\0\\0\\1\\3\\0\\1\\10\\200\\200\\200\\4'; head -c 200000 /dev/zero; } "
        ">draco\n"
        "echo '{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"draco\",\"byteLength\":200000}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":200000}],"
        "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"extensions\":"
        "{\"KHR_draco_mesh_compression\":{\"bufferView\":0,\"attributes\":{\"POSITION\":0}}}}]}]}' >m"));
    check_success(SINEW("inspect", "m"));
    if (IS_SANITIZED || !strstr(ran.err, "DRACO_INVALID")) {
        skip_test("this build has no Draco, or a sanitizer's operator new");
        return;
    }
    check_refusal(SINEW("inspect", "m", "--limit=decoded_bytes=8e6"), "(decoded_bytes)");
}

/* Windows PowerShell's `>` writes UTF-16. The name has characters of two, three and four bytes in UTF-8. */
static void settings_may_be_in_any_unicode_encoding(void) {
    make_files();
    check_success(run_script(
        "cp '" MODELS "figure.glb' '" MODELS
        "arm-faulty.glb' .; name='\xC3\xA9\xE6\xAD\xA9\xF0\x9F\x91\x8B'\n"
        "echo '{\"nodes\":{\"'$name'\":{\"type\":\"clip\",\"animation\":\"Walk\"}}}' >g\n"
        "echo '{\"name\":\"'$name'\"}' >p; echo '{\"source\":{\"leftHand\":\"'$name'\"}}' >m\n"
        "sinew review arm-faulty.glb --format=json >b\n"
        "for encoding in UTF-8 UTF-16LE UTF-16BE UTF-32LE; do for mark in '' '\xEF\xBB\xBF'; do\n"
        "  for f in g p m b; do\n"
        "    { printf \"$mark\"; sed 's/$/\r/' $f; } | iconv -f UTF-8 -t $encoding >\"my $f\"\n"
        "  done\n"
        "  sinew graph figure.glb 'my g' >out; grep \"$name\" out\n"
        "  sinew review arm-faulty.glb --profile 'my p' --baseline 'my b' --fail-on=warning >out\n"
        "  grep \"$name\" out\n"
        "  sinew retarget figure.glb figure.glb --map 'my m' -o o.glb 2>&1 | grep \"names .$name\"\n"
        "done; done"));
}

int main(void) {
    const test_case tests[] = {
        TEST(no_verb_overwrites_a_file_that_it_uses), TEST(a_graph_reads_from_its_own_folder_and_the_models),
        TEST(settings_may_be_in_any_unicode_encoding), TEST(draco_is_held_to_the_limit)};
    return run_tests_once(tests, COUNT_OF(tests));
}
