/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The program behind the example profile. Three threads render a scene, index a book and evaluate
 * a spreadsheet, which gives the profile recursion, library calls and long template names. */

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <pthread.h>
#include <random>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace render
{
struct Vector
{
  double x, y, z;

  Vector
  operator+ (Vector other) const
  {
    return { x + other.x, y + other.y, z + other.z };
  }

  Vector
  operator* (double factor) const
  {
    return { x * factor, y * factor, z * factor };
  }

  double
  dot (Vector other) const
  {
    return x * other.x + y * other.y + z * other.z;
  }
};

struct Ray
{
  Vector origin, direction;
};

using Scene = std::vector<Vector>; /* the centres of unit spheres */

Vector
normalize (Vector vector)
{
  return vector * (1 / std::sqrt (vector.dot (vector)));
}

/* The point that the ray meets first, and the normal there. */
std::optional<Ray>
nearest_hit (const Scene &scene, const Ray &ray)
{
  std::optional<Ray> hit;
  double nearest = HUGE_VAL;

  for (Vector centre : scene)
    {
      Vector offset = centre + ray.origin * -1;
      double along = offset.dot (ray.direction);
      double inside = 1 + along * along - offset.dot (offset);

      if (along > 1e-6 && inside > 0 && along < nearest)
        {
          Vector point = ray.origin + ray.direction * (along - std::sqrt (inside));

          hit = Ray{ point, point + centre * -1 };
          nearest = along;
        }
    }
  return hit;
}

double
marble (Vector point)
{
  double turbulence = 0;

  for (double octave = 1; octave <= 8; octave *= 2)
    turbulence += std::sin (point.x * octave + std::cos (point.y * octave)) / octave;
  return std::fabs (turbulence);
}

double
direct_light (const Scene &scene, const Ray &surface)
{
  Vector sun = normalize ({ 1, 2, -3 });

  if (nearest_hit (scene, { surface.origin, sun }))
    return 0;
  return std::pow (std::fabs (surface.direction.dot (sun)), 1.7);
}

double trace (const Scene &scene, const Ray &ray, int bounces);

double
shade (const Scene &scene, const Ray &ray, const Ray &surface, int bounces)
{
  Vector mirrored =
      ray.direction + surface.direction * (-2 * ray.direction.dot (surface.direction));
  double light = marble (surface.origin) * direct_light (scene, surface);

  return bounces ? light + trace (scene, { surface.origin, mirrored }, bounces - 1) / 2 : light;
}

double
trace (const Scene &scene, const Ray &ray, int bounces)
{
  auto surface = nearest_hit (scene, ray);

  return surface ? shade (scene, ray, *surface, bounces) : 0.1;
}

double
draw_row (const Scene &scene, double y)
{
  double brightness = 0;

  for (double x = -0.5; x < 0.5; x += 0.001)
    brightness += trace (scene, { {}, normalize ({ x, y, 1 }) }, 4);
  return brightness;
}

double
draw_frame ()
{
  Scene scene;
  double brightness = 0;

  for (int row = -2; row <= 2; row++)
    for (int column = -2; column <= 2; column++)
      scene.push_back ({ 2.05 * column, 2.05 * row, 9.0 + (row + column) % 2 });
  for (double y = -0.5; y < 0.5; y += 0.001)
    brightness += draw_row (scene, y);
  return brightness;
}
}

namespace search
{
using Index = std::unordered_map<std::string, std::vector<int> >;

std::string
write_page (std::minstd_rand &random)
{
  static const char *syllables[] = { "fi", "re", "si", "de", "em", "ber", "ash", "glow", "oak" };
  std::ostringstream page;

  for (int i = 0; i < 1200; i++)
    page << syllables[random () % std::size (syllables)] << (random () % 3 ? "" : " ");
  return page.str ();
}

std::vector<std::string>
tokenize (const std::string &page)
{
  std::istringstream stream (page);
  std::vector<std::string> words;

  for (std::string word; stream >> word;)
    words.push_back (word);
  return words;
}

void
add_page (Index &index, int number, const std::string &page)
{
  for (const auto &word : tokenize (page))
    index[word].push_back (number);
}

std::map<std::string, size_t>
build_glossary (const Index &index)
{
  std::map<std::string, size_t> glossary;

  for (const auto &[word, pages] : index)
    glossary[word] = pages.size ();
  return glossary;
}

double
index_book ()
{
  std::minstd_rand random;
  Index index;

  for (int number = 0; number < 1500; number++)
    add_page (index, number, write_page (random));
  return build_glossary (index).size ();
}
}

namespace sheet
{
struct Formula
{
  char operation;
  double value;
  std::unique_ptr<Formula> left, right;
};

std::string
write_formula (std::minstd_rand &random, int depth)
{
  if (depth == 0)
    return std::to_string (random () % 1000);
  return "(" + write_formula (random, depth - 1) + "+*"[random () % 2]
         + write_formula (random, depth - 1) + ")";
}

double
parse_number (char *&cursor)
{
  return std::strtod (cursor, &cursor);
}

std::unique_ptr<Formula>
parse (char *&cursor)
{
  auto formula = std::make_unique<Formula> ();

  if (*cursor != '(')
    {
      formula->value = parse_number (cursor);
      return formula;
    }
  formula->left = parse (++cursor);
  formula->operation = *cursor;
  formula->right = parse (++cursor);
  cursor++;
  return formula;
}

double
evaluate (const Formula &formula)
{
  if (!formula.left)
    return formula.value;

  double left = evaluate (*formula.left), right = evaluate (*formula.right);

  return formula.operation == '+' ? left + right : left * right;
}

double
median (std::vector<double> cells)
{
  std::stable_sort (cells.begin (), cells.end ());
  return cells[cells.size () / 2];
}

double
recalculate ()
{
  std::minstd_rand random;
  std::vector<double> cells;

  for (int cell = 0; cell < 200000; cell++)
    {
      std::string text = write_formula (random, 3);
      char *cursor = text.data ();

      cells.push_back (evaluate (*parse (cursor)));
    }
  return median (cells);
}
}

struct Job
{
  const char *name;
  double (*work) ();
  pthread_t thread;
};

void *
run_job (void *data)
{
  auto job = static_cast<Job *> (data);

  pthread_setname_np (pthread_self (), job->name);
  std::printf ("%s: %g\n", job->name, job->work ());
  return nullptr;
}

int
main ()
{
  Job jobs[] = {
    { "renderer", render::draw_frame },
    { "indexer", search::index_book },
    { "spreadsheet", sheet::recalculate },
  };

  for (auto &job : jobs)
    pthread_create (&job.thread, nullptr, run_job, &job);
  for (auto &job : jobs)
    pthread_join (job.thread, nullptr);
}
